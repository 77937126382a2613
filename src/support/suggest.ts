/** "; did you mean 'x'?" for the nearest candidate, or a list of them all when none is near. */
export function suggest(wrong: string, candidates: Iterable<string>): string {
  const { closest, distance } = require('fastest-levenshtein') as typeof import('fastest-levenshtein');
  const names = [...candidates];
  if (names.length === 0) return '';
  const nearest = closest(wrong, names);
  if (distance(wrong, nearest) <= Math.max(2, nearest.length / 2)) return `; did you mean '${nearest}'?`;
  return names.length <= 20 ? `; expected one of: ${names.join(', ')}` : '';
}
