// Checks the reports with the programs that read them: LLVM's remark tools, and Chromium.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { definePlugin } from 'mirpipe';
import type { Page } from 'playwright-core';
import { open, tracePage, withPage } from './browser';
import { Build } from './build';
import { chosenPrograms } from './corpus';
import { api } from './mirpipe';
import { checkControls, checkTrace } from './page';
import { X86_64 } from './platforms';
import { ROOT, sh, withTemporaryFolder } from './shell';

const flags = new Command('reporters')
  .option('--program <name>', 'of programs/, to time the opening of its page', 'stb-image')
  .option('--screenshots <folder>', 'keep pictures of the pages')
  .parse()
  .opts<{ program: string; screenshots?: string }>();

const OPENING_SECONDS = 2;
const MARKUP = `<img src=x onerror="document.title='hit'"></script><!--`;

const keepProducts = definePlugin({
  name: 'keep-products',
  apply(pipeline) {
    pipeline
      .decision('machine-sink', 'sink')
      .tap('keep-products', (verdict, { fn }) => verdict && fn.name !== 'scale');
  },
});

async function report(input: string | string[], reporter: string, file: string): Promise<void> {
  const plugins = [keepProducts];
  const options = { [reporter]: { file } };
  const { files } = await api.run({
    input,
    passes: ['machine-sink'],
    plugins,
    reporters: [reporter],
    options,
  });
  assert.equal(files[0].error, undefined);
}

async function checkRemarks(folder: string, debugFlag: string): Promise<void> {
  const [ir, mir, remarks, pages] = ['a.ll', 'a.mir', 'a.opt.yaml', debugFlag].map((name) =>
    path.join(folder, name),
  );
  await sh`clang-22 -O2 ${debugFlag} -S -emit-llvm ${ROOT}/examples/lookup.c -o ${ir}`;
  await sh`llc-22 -stop-before=machine-sink ${ir} -o ${mir}`;
  await report(mir, 'remarks', remarks);
  const count = (text: string) => text.match(/^--- !(Passed|Missed)$/gm)?.length;
  await sh`llvm-remarkutil-22 yaml2bitstream ${remarks} -o ${remarks}.bc`;
  const readBack = await sh`llvm-remarkutil-22 bitstream2yaml ${remarks}.bc`;
  assert.equal(count(readBack), count(readFileSync(remarks, 'utf8')));
  assert.match(readBack, /OverruledBy: +keep-products/);
  assert.match(readBack, debugFlag === '-g' ? /lookup\.c/ : /a\.mir/);

  const prefix = (await sh`llvm-config-22 --prefix`).trim();
  await sh`/usr/bin/python3 ${prefix}/share/opt-viewer/opt-viewer.py -j1 --demangler=llvm-cxxfilt-22 -s /
    -o ${pages} ${remarks}`;
  const listing = readdirSync(pages).find((name) => /(lookup\.c|a\.mir)\.html$/.test(name)) ?? '';
  assert.match(readFileSync(path.join(pages, listing), 'utf8'), /plugin keep-products overruled/);
  console.log(`remarks, ${debugFlag}: llvm-remarkutil and opt-viewer read all ${count(readBack)}`);
}

async function photograph(page: Page, name: string): Promise<void> {
  if (flags.screenshots) await page.screenshot({ path: path.join(flags.screenshots, `${name}.png`) });
}

async function checkPage(page: Page, folder: string): Promise<void> {
  const file = path.join(folder, 'example.html');
  await report(path.join(ROOT, 'examples/lookup.mir'), 'html', file);
  await open(page, file);
  const texts = (selector: string) => page.locator(selector).allTextContents();
  assert.deepEqual(await texts('.titles .title'), ['before machine-sink', 'after machine-sink']);
  assert.ok(
    (await texts('.node')).some((text) => /bb\.2×1\d/.test(text)),
    'the loop has its frequency',
  );
  await page.waitForSelector('.arrows .move', { state: 'attached' });
  await page.locator('.cell.left', { hasText: 'IMUL64rr' }).getByText('moved to bb.1').click();
  assert.match((await texts('.row.selected .arrived'))[0], /IMUL64rr.*moved from bb\.0/);
  await photograph(page, 'example');

  await page.keyboard.press('/');
  await page.keyboard.type('sca');
  assert.deepEqual(await texts('.function .name'), ['scale']);
  await page.keyboard.press('Enter');
  await page.waitForSelector('h1:has-text("scale")');
  await page.locator('.decisions .decision', { hasText: "plugin 'keep-products' overruled" }).first().click();
  assert.match((await texts('.row.selected'))[0], /IMUL64rr/);
  await page.reload();
  await page.waitForSelector('h1:has-text("scale")');
  console.log('html: search, columns, graph, links and reasons work');
}

async function checkFiles(page: Page, folder: string): Promise<void> {
  const example = readFileSync(path.join(ROOT, 'examples/lookup.mir'), 'utf8');
  const texts = {
    'one.mir': example,
    'broken.mir': example.replace('IMUL64rr', 'IMUL65rr'),
    'two.mir': example.replaceAll('IMUL64rr', 'ADD64rr'),
  };
  const input = Object.keys(texts).map((name) => path.join(folder, name));
  for (const [at, text] of Object.values(texts).entries()) writeFileSync(input[at], text);
  const file = path.join(folder, 'files.html');
  await report(input, 'html', file);
  await open(page, file);
  assert.match((await page.textContent('.sidebar .error')) ?? '', /broken\.mir:\d+:\d+: error: .*IMUL65rr/);
  assert.deepEqual(await page.locator('.sidebar .file').allTextContents(), [input[0], input[2]]);
  await page.locator('.function:has(.overruled)').last().click();
  await page.waitForSelector('h1:has-text("two.mir")');
  await page.reload();
  await page.getByRole('button', { name: /^overruled \d/ }).click();
  await page.locator('.decisions .decision', { hasText: 'ADD64rr' }).first().click();
  assert.match((await page.textContent('.row.selected')) ?? '', /ADD64rr.*plugin 'keep-products' overruled/);
  console.log('html: several files, a failed one and an overruled verdict are shown');
}

async function checkMarkup(page: Page, folder: string): Promise<void> {
  const [input, file] = ['<b id=hit>&amp;.mir', 'markup.html'].map((name) => path.join(folder, name));
  const body = `  bb.0:\n    CALL64pcrel32 &"</script><b id=hit>", csr_64\n    RET 0`;
  writeFileSync(input, `---\nname: ${JSON.stringify(MARKUP)}\nbody: |\n${body}\n...\n`);
  const { files } = await api.run({ input, reporters: ['html'], options: { html: { file } } });
  assert.equal(files[0].error, undefined);
  await open(page, file);
  assert.equal(await page.textContent('h1'), MARKUP + input);
  assert.match((await page.textContent('.table')) ?? '', /<\/script><b id=hit>/);
  assert.equal(await page.locator('img, #hit').count(), 0);
  console.log('html: markup in names stays text');
}

async function checkOpening(page: Page, folder: string): Promise<void> {
  const [program] = chosenPrograms([flags.program]);
  const file = path.join(folder, 'large.html');
  await tracePage(await new Build(program, X86_64).ir(), file);
  const seconds = await open(page, file);
  console.log(
    `html: ${program.name}, ${(statSync(file).size / 1e6).toFixed(1)} MB, opens in ${seconds.toFixed(2)} s`,
  );
  await photograph(page, program.name);
  await page.keyboard.press('/');
  await page.keyboard.type('machine-sink');
  await page.keyboard.press('Enter');
  await page.waitForSelector('.titles :text("machine-sink")');
  const rows = await page.locator('.row').count();
  await page.locator('.table .fold').first().click();
  assert.ok((await page.locator('.row').count()) > rows, 'a fold opens');
  assert.ok(seconds < OPENING_SECONDS, `the page must open within ${OPENING_SECONDS} s`);
}

withTemporaryFolder(async (folder) => {
  for (const debugFlag of ['-g', '-g0']) await checkRemarks(folder, debugFlag);
  await withPage(async (page) => {
    for (const check of [checkPage, checkFiles, checkMarkup, checkOpening]) await check(page, folder);
    await checkControls(page, folder);
    await checkTrace(page, folder);
  });
});
