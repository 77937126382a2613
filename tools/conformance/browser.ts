import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { chromium, type Page } from 'playwright-core';
import { mirpipe } from './mirpipe';
import { sh } from './shell';

/** A laptop's screen, with no network. An error in the page's script fails. */
export async function withPage(use: (page: Page) => Promise<void>): Promise<void> {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? (await sh`which chromium`).trim(),
    args: ['--disable-background-networking', '--disable-component-update', '--disable-quic'],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, offline: true });
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'request',
      (request) => /^(file|blob):/.test(request.url()) || faults.push(`asked for ${request.url()}`),
    );
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}

/** Returns the seconds until a function is drawn. */
export async function open(page: Page, file: string, address = ''): Promise<number> {
  await page.goto('about:blank');
  const start = performance.now();
  await page.goto(`${pathToFileURL(file).href}#${address}`);
  await page.waitForSelector('.node');
  return (performance.now() - start) / 1000;
}

export async function tracePage(input: string, file: string, ...flags: string[]): Promise<void> {
  await mirpipe(['trace', input, '--reporter', 'html', ...flags], { set: [`html.file=${file}`] });
}
