// Makes the README's picture: one function of stb_image, at machine-sink, with a sunk instruction selected.

import path from 'node:path';
import { open, withPage } from './conformance/browser';
import { MIRPIPE, ROOT, sh, withTemporaryFolder } from './conformance/shell';

const FLAGS = '--no-config --preset llvm --function stbi_load* --function stbi__load* --reporter html';
const FUNCTION = 'stbi__load_and_postprocess_8bit';

withTemporaryFolder(async (folder) => {
  const program = path.join(ROOT, 'tools/conformance/programs/stb-image.c');
  // So that the page names its input with no folder.
  const run = (...command: string[]) => sh(['env', '-C', folder, ...command]);
  await run('clang-22', '-O2', '-gline-tables-only', '-S', '-emit-llvm', program);
  await run(process.execPath, MIRPIPE, 'trace', 'stb-image.ll', ...FLAGS.split(' '));
  await withPage(async (page) => {
    await open(page, path.join(folder, 'mirpipe-report.html'), `fn=${FUNCTION}&pass=machine-sink`);
    await page.getByText('Refusals').click();
    await page.locator('.cell.left', { hasText: 'IMUL64rr' }).first().click();
    await page.waitForSelector('.arrows .current', { state: 'attached' });
    await page.screenshot({ path: path.join(ROOT, 'docs/trace.png') });
  });
});
