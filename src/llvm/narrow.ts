import { MirFile } from '../mir/file';
import { Source } from '../support/source';
import { SplitModule } from './split-module';

/**
 * MIR that llc wrote, with only some of its functions. The others stay in the embedded IR with no
 * code, so that the chosen ones are compiled against the same facts.
 */
export function narrow(source: Source, triple: string, chosen: ReadonlySet<string>): Source {
  const { ir, functions } = new MirFile(source);
  const dropped = functions.filter(({ name }) => !chosen.has(name)).map(({ name }) => name);
  if (!ir || dropped.length === 0) return source;
  const { text, bytes } = source;
  const module = text.slice(ir.span.start, ir.span.end).replace(/^ {2}/gm, '');
  // Disowning a private function renames it, and the bodies would still use the old name.
  const split = new SplitModule(
    module,
    triple,
    dropped.filter((name) => !/\bprivate\b/.test(ir.findFunction(name)?.prefix ?? '')),
  );
  const header = `--- |\n${split.half('main').replace(/^(?=.)/gm, '  ')}\n...\n`;
  const documents = functions
    .filter(({ name }) => !split.setAside.has(name))
    .flatMap(({ start, end }) => [Buffer.from('---'), bytes.subarray(start, end), Buffer.from('...\n')]);
  return new Source(source.path, Buffer.concat([Buffer.from(header, 'latin1'), ...documents]));
}
