import { createHash } from 'node:crypto';

/** A short name for some content. Tuning files hold these, so it must not change. */
export function digest(content: string): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 16);
}
