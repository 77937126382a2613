export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** A name, a comment or a line of a binary file must not drive the terminal. */
export function withoutControls(text: string): string {
  return text.replace(/(?!\t)\p{Cc}/gu, '?');
}
