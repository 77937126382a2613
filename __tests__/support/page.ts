import { inflateRawSync } from 'node:zlib';

/** The data in a page of the html reporter. */
export function readPage(page: string) {
  const dataOf = (id) => new RegExp(`<script id="${id}"[^>]*>(.*?)</script>`, 's').exec(page)[1];
  const unpack = (line) => JSON.parse(inflateRawSync(Buffer.from(line, 'base64')).toString());
  return { index: JSON.parse(dataOf('index')), functions: dataOf('functions').split('\n').map(unpack) };
}
