// The reader checks syntax. This checks the rest of what llc's reader does, which costs several times more.

import type { MirFile } from '../file';
import type { TextFunction } from '../origin';
import { checkBody, checkDeclaredClasses } from './body';
import { FieldWalk } from './field-rules';
import { FIELDS } from './fields';
import { References } from './references';

interface Depth {
  /** If not, a function cut out of its file may name IR that is not there, and a header may have another LLVM's fields. */
  readonly isStrict: boolean;
  readonly checksFields: boolean;
}

/** Throws a located error for the first fault. */
export function validateFunction(fn: TextFunction, file: MirFile, { isStrict, checksFields }: Depth): void {
  const references = new References(fn, file, isStrict || file.ir !== undefined);
  if (file.ir && !fn.ir && !references.hasGlobal(fn.name))
    fn.origin.header.fail('name', `the embedded IR has no function '${fn.name}'`);
  if (checksFields) {
    const refusesUnknownKeys = isStrict && fn.target.tables.data.llvm.startsWith('22.');
    for (const key of fn.origin.header.keys.filter((name) => name !== 'body')) {
      const walk = new FieldWalk(fn, references, refusesUnknownKeys, key);
      if (Object.hasOwn(FIELDS, key)) FIELDS[key](fn.origin.header.value(key), walk);
      else walk.unknownKey(key, [...Object.keys(FIELDS), 'body']);
    }
    checkDeclaredClasses(fn);
  }
  checkBody(fn, references);
}
