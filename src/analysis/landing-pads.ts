import { unquote } from '../ir/syntax';
import type { Block } from '../machine/block';

/** What a landing pad is for, as its IR spells it: `cleanup`, say. Undefined if the file does not tell. */
export function clausesOf({ fn, irBlock }: Block): string | undefined {
  const lines = (irBlock === undefined ? undefined : fn.ir?.body.blocks.get(unquote(irBlock))) ?? [];
  const start = lines.findIndex((line) => line.includes('= landingpad ')) + 1;
  const end = lines.findIndex((line, index) => index >= start && !/^(cleanup|catch|filter)\b/.test(line));
  return start === 0 || end <= start ? undefined : lines.slice(start, end).join(' ').replace(/, !.*/, '');
}
