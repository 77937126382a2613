import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { host } from '../../src/api/host';
import { openSession, type Session } from '../../src/session/session';
import { transformSource } from '../../src/session/transform';
import { MirpipeError, SourceError } from '../../src/support/errors';
import { Source } from '../../src/support/source';

export function readSamples(folder: string): string[] {
  return readdirSync(folder)
    .sort()
    .map((name) => readFileSync(path.join(folder, name), 'latin1'));
}

export type Outcome = 'read' | 'refused';

async function apply(session: Session, bytes: Buffer): Promise<Buffer> {
  return Buffer.concat((await transformSource(session, new Source('fuzz.mir', bytes))).chunks);
}

/**
 * Makes a function that tries an input in one of three ways, by its seed. It throws unless the input
 * gets a located error, or gives a result that reads again and, if reprinted, reprints to itself.
 */
export async function prepareTrial(): Promise<(input: Buffer, seed: number) => Promise<Outcome>> {
  const reprinting = await openSession(host, { passes: [], reprint: true });
  const simplifying = await openSession(host, { passes: [], reprint: true, simplifyMir: true });
  const optimizing = await openSession(host, {});
  return async (input, seed) => {
    const session = [reprinting, optimizing, simplifying, optimizing][seed % 4];
    let output: Buffer;
    try {
      output = await apply(session, input);
    } catch (error) {
      const lacksPlugin = error instanceof MirpipeError && error.message.includes('target extract');
      if (error instanceof SourceError || lacksPlugin) return 'refused';
      throw error;
    }
    if (output.equals(input)) return 'read';
    const again = await apply(session, output);
    if (session !== optimizing && !again.equals(output)) throw new Error('printing twice gives another text');
    return 'read';
  };
}
