// Uses the HTML page as a person would.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { definePass } from 'mirpipe';
import type { Page } from 'playwright-core';
import { open, tracePage } from './browser';
import { api, running } from './mirpipe';
import { sh } from './shell';

const BLOCKS = 90;

/** A chain of blocks, of which the second loops on itself. */
function chain(name: string): string {
  const blocks = Array.from({ length: BLOCKS }, (_, at) => {
    const end = at === 1 ? 'JCC_1 %bb.1, 4, implicit undef $eflags' : at === BLOCKS - 1 ? 'RET 0' : '';
    return `  bb.${at}:\n    $eax = MOV32ri ${at}\n    $ecx = MOV32ri 1000\n    ${end}\n`;
  });
  return `---\nname: ${name}\nbody: |\n${blocks.join('')}...\n`;
}

/** It edits every tenth block of one function, and refuses something in the middle. */
const marker = (name: string, subject: string) =>
  definePass({
    name,
    description: name,
    stages: { allocated: '', framed: '' },
    changes: 'behaviour',
    statistics: { NumBlocks: 'blocks duplicated' },
    runsBetweenStages: () => true,
    run(fn, context) {
      if (fn.name !== subject) return;
      context.count('NumBlocks');
      for (const block of fn.blocks) {
        const [first, second] = block.instrs;
        if (block.number % 10 === 0) first.spliceOperands(1, 1, second.operands[1]);
        if (block.number === 45)
          context.remark?.({ kind: 'refused', name: 'Kept', message: 'it stays', instr: first });
      }
    },
  });

const texts = (page: Page, selector: string) => page.locator(selector).allTextContents();
const selectedBlock = (page: Page) => page.textContent('section:has(.selected) .label strong');
const block = (page: Page, number: number) =>
  page.locator(`.node:has(.name:text-matches("^bb.${number}( |$)"))`);

async function boxOf(page: Page, selector: string) {
  const box = await page.locator(selector).last().boundingBox();
  assert.ok(box, `'${selector}' is shown`);
  return box;
}

async function drag(page: Page, selector: string, across: number, down = 0): Promise<void> {
  const { x, y, width, height } = await boxOf(page, selector);
  const start = { x: x + width / 2, y: y + height / 3 };
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(start.x + across, start.y + down, { steps: 4 });
  await page.mouse.up();
}

async function panels(page: Page): Promise<void> {
  const [changes, side] = [await boxOf(page, '.titles .cell'), await boxOf(page, 'aside')];
  assert.ok(changes.width > 380 && changes.x + changes.width <= side.x, 'the column of changes is whole');
  for (const [edge, panel, inwards] of [
    ['left', '.sidebar', -50],
    ['right', 'aside', 50],
  ] as const) {
    const { width } = await boxOf(page, panel);
    await drag(page, `.panel-edge.${edge}`, inwards);
    assert.ok(Math.abs((await boxOf(page, panel)).width - (width - 50)) < 4, `the ${edge} panel narrows`);
    await page.click(`.panel-edge.${edge} button`);
    assert.equal(await page.isVisible(panel), false);
  }
  assert.ok((await boxOf(page, '.table')).width > 1300);
  await page.click('.panel-edge.right button');
  assert.ok(await page.isVisible('.node'));
}

async function contrast(page: Page): Promise<void> {
  const luminance = (colour: string) => {
    const channels = (colour.match(/[\d.]+/g) ?? []).map(
      (value) => ((Number(value) / 255 + 0.055) / 1.055) ** 2.4,
    );
    assert.equal(channels.length, 3, `${colour} is opaque`);
    return 0.2126 * channels[0] + 0.7152 * channels[1] + 0.0722 * channels[2] + 0.05;
  };
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    const colours = await page.evaluate<string[]>(
      `(({ color, backgroundColor }) => [color, backgroundColor])(getComputedStyle(document.querySelector('.edited mark')))`,
    );
    const [low, high] = colours.map(luminance).sort((first, second) => first - second);
    assert.ok(high / low >= 4.5, `changed words have a contrast of ${high / low} in ${colorScheme} mode`);
  }
}

async function search(page: Page): Promise<void> {
  await page.keyboard.press('/');
  await page.keyboard.type('mark');
  const shown = async () => [
    await page.inputValue('[type=search]'),
    ...(await texts(page, '.function .name')),
  ];
  assert.deepEqual(await shown(), ['mark', 'first'], "a pass's name is not that of a longer one");
  await page.reload();
  await page.waitForSelector('.node');
  assert.deepEqual(await shown(), ['mark', 'first']);
  await page.keyboard.press('/');
  await page.keyboard.press('Escape');
  assert.deepEqual(await shown(), ['', 'first', 'second']);
}

async function secondClicks(page: Page): Promise<void> {
  const isInSight = `(({ top, bottom }) => top > 0 && bottom < innerHeight)(document.querySelector('.row.selected').getBoundingClientRect())`;
  await page.getByText('Unchanged code').click();
  for (const target of [page.locator('.decisions .decision'), block(page, 45)]) {
    for (let click = 0; click < 2; click++) {
      await target.click();
      await page.waitForFunction(isInSight, null, { timeout: 5000 });
      await page.evaluate(
        'new Promise((done) => { const wait = (left) => left ? requestAnimationFrame(() => wait(left - 1)) : done(); wait(6); })',
      );
      await page.evaluate(`document.querySelector('.table').scrollTop = 0`);
      assert.equal(await page.evaluate(isInSight), false);
    }
  }
}

async function nextChange(page: Page): Promise<void> {
  for (const [key, expected] of [
    ['n', 'bb.50'],
    ['p', 'bb.40'],
  ]) {
    await page.click('.decisions .decision');
    await page.keyboard.press(key);
    assert.equal(await selectedBlock(page), expected);
  }
}

async function graph(page: Page): Promise<void> {
  const [loop, looping] = [await boxOf(page, '.flow.loop'), await block(page, 1).boundingBox()];
  assert.ok(
    looping && Math.abs(loop.x - looping.x - looping.width) < 8 && loop.width > 10,
    'a loop leaves the side of its block',
  );
  assert.ok(loop.y < looping.y + looping.height / 2 && loop.y + loop.height > looping.y + looping.height / 2);

  await drag(page, '.node:has(.name:text-is("bb.2"))', 30, 10);
  assert.equal(await page.locator('.row.selected').count(), 0, 'a drag is no click');
  const scale = async () =>
    /scale\((.*)\)/.exec((await page.getAttribute('.canvas > g', 'transform')) ?? '')?.[1];
  const first = await scale();
  await page.mouse.wheel(0, 200);
  await page.waitForSelector(`.canvas > g:not([transform$="scale(${first})"])`);
  const zoomed = await scale();
  await block(page, 2).click();
  assert.deepEqual([await selectedBlock(page), await scale()], ['bb.2', zoomed]);

  for (let step = 0; step < 4 && (await block(page, BLOCKS - 1).count()) === 0; step++)
    await page.locator('.node:has-text("…")').last().dispatchEvent('click');
  assert.equal(await block(page, BLOCKS - 1).count(), 1, 'the graph can be followed to its end');
}

async function words(page: Page): Promise<void> {
  assert.deepEqual(await texts(page, '.statistic:has(strong)'), ['blocks duplicated: 1']);
  await page.evaluate(`location.hash = 'fn=third'`);
  assert.equal(await page.textContent('.notice'), "This report has no function 'third'.");
  assert.equal(await page.locator('.row, .function.active').count(), 0);
}

export async function checkControls(page: Page, folder: string): Promise<void> {
  const [input, file] = ['chain.mir', 'chain.html'].map((name) => path.join(folder, name));
  writeFileSync(input, chain('first') + chain('second'));
  const marking = running(marker('mark', 'first'), marker('postra-mark', 'second'));
  const { files } = await api.run({ input, ...marking, reporters: ['html'], options: { html: { file } } });
  assert.equal(files[0].error, undefined);
  for (const check of [panels, contrast, search, secondClicks, nextChange, graph, words]) {
    await open(page, file);
    await check(page);
  }
  console.log('html: the panels, the search, the keys and the graph work');
}

export async function checkTrace(page: Page, folder: string): Promise<void> {
  const [source, input, file] = ['t.cpp', 't.ll', 't.html'].map((name) => path.join(folder, name));
  writeFileSync(
    source,
    'namespace geo {\nlong area(long a, long b, long *p) {\n  long product = a * b;\n  if (*p > 9) { *p = 0; return product; }\n  return 1;\n}\n}\n',
  );
  await sh`clang-22 -O2 -g -S -emit-llvm ${source} -o ${input}`;
  await tracePage(input, file, '--against', '-disable-copyprop -disable-branch-fold -enable-misched=false');
  await open(page, file, 'pass=x86-isel');
  assert.match((await page.textContent('h1')) ?? '', /^geo::area\(long, long, long\*\)/);
  assert.ok((await texts(page, '.source')).some((text) => text.startsWith('t.cpp:3long product = a * b;')));
  assert.match((await page.textContent('.divergence summary')) ?? '', /part ways at [a-z]/);
  const listed = await page.locator('.stage').count();
  await page.getByLabel('All').check();
  assert.ok(
    listed < 30 && (await page.locator('.stage').count()) > 80,
    'passes that change nothing are hidden at first',
  );

  await page.locator('.cell', { hasText: 'IMUL64rr' }).click();
  const history = await texts(page, '.history .decision');
  assert.match(history[0], /^x86-iselmade in bb\.\d+%\d+:gr64 = nsw IMUL64rr/);
  await page.locator('.history .decision', { hasText: 'virtregrewriter' }).click();
  assert.deepEqual(await texts(page, '.titles .title'), ['before virtregrewriter', 'after virtregrewriter']);
  assert.match((await page.textContent('.row.selected')) ?? '', /IMUL64rr %\d+.*\$r\w+ = nsw IMUL64rr/);
  await page.locator('.stage', { hasText: 'twoaddressinstruction' }).getByRole('checkbox').click();
  assert.equal(await page.locator('.titles .cell').count(), 3);
  await page.reload();
  await page.waitForSelector('.titles :text("virtregrewriter")');
  console.log('html: a trace has demangled names, source lines, and the history of an instruction');
}
