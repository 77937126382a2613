// Makes the README's picture: one function of stb_image, at machine-sink, with a sunk instruction selected.

import path from 'node:path';
import { open, tracePage, withPage } from './conformance/browser';
import { ROOT, sh, withTemporaryFolder } from './conformance/shell';

const FUNCTION = 'stbi__zhuffman_decode_slowpath';

withTemporaryFolder(async (folder) => {
  const [input, file] = ['stb-image.ll', 'trace.html'];
  const program = path.join(ROOT, 'tools/conformance/programs/stb-image.c');
  process.chdir(folder);
  await sh([
    'clang-22',
    '-O2',
    '-gline-tables-only',
    '-fno-inline',
    '-S',
    '-emit-llvm',
    program,
    '-o',
    input,
  ]);
  await tracePage(input, file, '--preset', 'llvm', '--function', 'stbi__z*');
  await withPage(async (page) => {
    await open(page, file, `fn=${FUNCTION}&pass=machine-sink`);
    await page.getByText('Refusals').click();
    await page.locator('.cell.left').first().click();
    await page.waitForSelector('.arrows .current', { state: 'attached' });
    await page.screenshot({ path: path.join(ROOT, 'docs/trace.png') });
  });
});
