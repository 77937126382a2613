// Makes the README's picture: one function of stb_image, at machine-sink, with a sunk instruction selected.

import path from 'node:path';
import { open, withPage } from './conformance/browser';
import { withProject } from './conformance/project';
import { ROOT } from './conformance/shell';

const FLAGS = "--no-config --preset llvm --function 'stbi_load*' --function 'stbi__load*' --reporter html";
const FUNCTION = 'stbi__load_and_postprocess_8bit';

withProject(async (project) => {
  project.sh('clang-22 -O2 -gline-tables-only -S -emit-llvm "$ROOT"/tools/conformance/programs/stb-image.c');
  project.sh(`mirpipe trace stb-image.ll ${FLAGS}`);
  await withPage(async (page) => {
    await open(page, project.at('mirpipe-report.html'), `fn=${FUNCTION}&pass=machine-sink`);
    await page.getByText('Refusals').click();
    await page.locator('.cell.left', { hasText: 'IMUL64rr' }).first().click();
    await page.waitForSelector('.arrows .current', { state: 'attached' });
    await page.screenshot({ path: path.join(ROOT, 'docs/trace.png') });
  });
});
