import type { IrModule } from '../ir/module';
import type { FunctionDocument, MirFile } from '../mir/file';
import type { TextFunction } from '../mir/origin';
import { readFunction } from '../mir/read/function';
import { prepareValidation, type ValidationSettings } from '../mir/validate/policy';
import type { Session } from './session';

export interface FunctionReader {
  /** Reads one of the file's functions, as seen through `module`: by default the file's own. */
  read(document: FunctionDocument, module?: IrModule): TextFunction;
  /** Whether reading checks what a function refers to in the rest of the file. */
  readonly validates: boolean;
}

/** `needsTarget` makes a file that no target plugin serves an error. */
export async function openReader(
  { targets }: Session,
  file: MirFile,
  settings: ValidationSettings & { readonly needsTarget: boolean },
): Promise<FunctionReader> {
  const selectTarget = await targets.forFile(file, settings.needsTarget);
  const validate = await prepareValidation(file, settings);
  return {
    validates: validate !== undefined,
    read(document, module = file.ir) {
      const ir = module?.findFunction(document.name);
      const fn = readFunction(document, selectTarget(ir), ir);
      validate?.(fn);
      return fn;
    },
  };
}
