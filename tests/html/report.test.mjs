import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { built, launch, newFolder, reportOf, reportOptions, stagedReport } from './browser.mjs';

const browser = await launch();
after(() => browser.close());

const rounds = 'Cart.RoundsADiscountToTheNearestCent';
const shop = reportOf('programs/shop');
const staged = (() => {
  const folder = newFolder();
  const image =
    '<svg xmlns="http://www.w3.org/2000/svg" width="24" height="9"><script>alert(1)</script></svg>';
  // Each length leaves another remainder in base64.
  for (const padding of [0, 1, 2])
    writeFileSync(join(folder, `é #${padding}?.SVG`), ' '.repeat(padding) + image);
  writeFileSync(join(folder, 'huge.png'), Buffer.alloc(3 << 20));
  writeFileSync(join(folder, 'secret.txt'), 'hunter2\n');
  return stagedReport('everything', folder);
})();

/** Opens a report. The test fails if the page errs, opens a dialog or asks for anything. */
async function open(t, file, options = {}) {
  const page = await browser.newPage(options);
  const url = pathToFileURL(file).href;
  const troubles = [];
  page.on('pageerror', (error) => troubles.push(error));
  page.on('console', (message) => troubles.push(message.text()));
  page.on('dialog', (dialog) => troubles.push(dialog.dismiss()));
  page.on('request', (request) => request.url().startsWith(url) || troubles.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(troubles, []);
  });
  await page.goto(url);
  return page;
}

const texts = (page, selector) => page.locator(selector).allTextContents();
const text = (page, selector) => page.locator(selector).textContent();
const names = (page) => texts(page, '.test > summary .name');
const verdict = async (page) => [await text(page, 'h1'), ...(await texts(page, '#counts li'))];
const style = (locator, name) =>
  locator.evaluate((element, key) => getComputedStyle(element)[key], name);

test('a failure comes first, with its message, source and coloured output', async (t) => {
  const page = await open(t, shop);
  assert.deepEqual(await verdict(page), ['Failed', '1 failed', '4 passed', '1 skipped']);
  assert.equal(await page.title(), 'Failed: shop');
  assert.equal((await names(page))[0], rounds);
  assert.match(await text(page, '.message'), /Which is: 381/);
  assert.match(
    await text(page, '.source mark'),
    /^\d+ {2}EXPECT_EQ\(total\(items, spring\), 382\);/,
  );
  assert.equal(await text(page, '.output'), 'WARN cart: 381.65 is not a whole number of cents');
  assert.equal(await style(page.getByText('WARN', { exact: true }), 'color'), 'rgb(138, 87, 0)');
  assert.equal(await style(page.getByText('381.65', { exact: true }), 'fontWeight'), '700');
});

test('only a run that passed says so', async (t) => {
  const verdictOf = async (...options) =>
    verdict(await open(t, reportOf('programs/shop', {}, ...options)));
  const one = ['--filter-uid', 'Cart.AddsItems'];
  assert.deepEqual(await verdictOf(...one), ['Passed', '1 passed']);
  assert.deepEqual(await verdictOf(...one, '--minimum-expected-tests', '2'), [
    'Failed',
    '1 failed',
    '1 passed',
  ]);
  assert.deepEqual(await verdictOf('--filter-uid', 'Checkout.ReachesTheBank'), [
    'No test ran',
    '1 skipped',
  ]);
  assert.deepEqual(await verdictOf('--gtest_filter=None'), ['Failed', '1 failed']);
});

test('a crash is incomplete, with its stack and its dump', async (t) => {
  const page = await open(t, reportOf('programs/shop', { CRASH: '1' }, '--crashdump'));
  assert.deepEqual(await verdict(page), ['Incomplete', '2 failed', '2 not run', '2 passed']);
  assert.match(await text(page, '#reason'), /Checkout\.ChargesTheSavedCard/);
  assert.deepEqual(await texts(page, '.badge'), ['Crashed', 'Failed', 'Passed', 'Passed']);
  assert.match(await text(page, '.stack mark'), /return card->limit >= cents;/);
  await page.click('[data-view=run]');
  const links = await page
    .locator('#run .attachments a')
    .evaluateAll((all) => all.map((a) => a.href));
  assert.ok(links.length > 0 && links.every((link) => existsSync(fileURLToPath(link))));
});

test('a run in progress is incomplete, also without the script', async (t) => {
  const cwd = newFolder();
  const file = join(cwd, 'report.html');
  const child = spawn(built('programs/shop'), reportOptions(file), {
    cwd,
    env: { HANG: '1' },
    stdio: 'ignore',
  });
  const ended = once(child, 'exit');
  t.after(() => child.kill('SIGKILL') && ended);
  while (!existsSync(file) || !readFileSync(file, 'utf8').includes('during or after Checkout')) {
    assert.equal(child.exitCode ?? child.signalCode, null);
    await setTimeout(50);
  }
  const expected = ['Incomplete', '2 failed', '3 not run', '2 passed'];
  assert.deepEqual(await verdict(await open(t, file, { javaScriptEnabled: false })), expected);
  assert.ok((await names(await open(t, file))).includes(rounds));
});

test('search and filters narrow the list, and outlive a reload', async (t) => {
  const page = await open(t, shop);
  const found = async (search) => page.fill('#search', search).then(() => names(page));
  assert.deepEqual(await found('CART -rounds -empty'), ['Cart.AddsItems']);
  assert.deepEqual(await found('"warn cart"'), [rounds]);
  assert.deepEqual(await found('owner=billing'), ['Checkout.SendsAReceipt']);
  assert.deepEqual(await found('(nothing'), []);
  await found('checkout');
  assert.deepEqual(await texts(page, '#filters button'), [
    'All 3',
    'Failed 0',
    'Skipped 1',
    'Passed 2',
  ]);
  await page.getByRole('button', { name: 'Skipped' }).click();
  await page.reload();
  assert.deepEqual(await names(page), ['Checkout.ReachesTheBank']);
});

test('sorting and grouping', async (t) => {
  const page = await open(t, staged);
  const sorted = async (by) =>
    page.selectOption('#sort', by).then(() => texts(page, '.test > summary .badge'));
  assert.deepEqual(await sorted('duration'), ['Timed out', 'Failed', 'Passed', 'Flaky']);
  assert.deepEqual(await sorted('name'), ['Failed', 'Passed', 'Timed out', 'Flaky']);
  assert.deepEqual(await sorted('start'), ['Failed', 'Flaky', 'Timed out', 'Passed']);
  assert.deepEqual(await sorted('outcome'), ['Timed out', 'Failed', 'Flaky', 'Passed']);
  const groups = async (by) =>
    page.selectOption('#group', by).then(() => texts(page, '.group > summary .name'));
  assert.deepEqual(await groups('executable'), ['client', 'server']);
  assert.deepEqual(await groups('“Area”'), ['(none)', 'graphics']);
  assert.deepEqual(await groups('suite'), ['Net', 'Chart']);
  assert.deepEqual(await names(page), ['Net.Closes', 'Net.Connects', 'Chart.Draws', 'Chart.Draws']);
});

test("a link opens one test, apart from another executable's of that name", async (t) => {
  const page = await open(t, staged);
  const link = await page
    .getByText('Link to this test')
    .last()
    .evaluate((a) => a.href);
  await page.goto('about:blank');
  await page.goto(link);
  assert.deepEqual(await names(page), ['Chart.Draws']);
  assert.equal(await text(page, '.message'), 'signed integer overflow');
  await page.getByText('Show all').click();
  await page.locator('.test').nth(3).waitFor();
});

test('the keyboard searches, moves, opens and copies a command', async (t) => {
  const page = await open(t, shop, { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.keyboard.type('/cart');
  for (const key of ['Enter', 'j', 'ArrowDown', 'k', 'Enter']) await page.keyboard.press(key);
  assert.deepEqual(await texts(page, '[open] .name'), [rounds, 'Cart.StartsEmpty']);
  await page.keyboard.type('kc');
  await page.getByText('Copied').waitFor();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  assert.ok(command.endsWith(`shop --filter-uid ${rounds}`), command);
});

test('markup in names, messages and output stays text', async (t) => {
  const markup =
    '<!--<script></script><script>alert(1)</script><img src=x onerror=alert(1)>"\'&amp;\u2028';
  const page = await open(
    t,
    reportOf('programs/shop', { MARKUP: markup }, '--gtest_filter=*alert*'),
  );
  assert.deepEqual(await names(page), [`${markup}.${markup}`]);
  for (const part of ['.message', '.output', '.position', 'dd']) {
    assert.ok((await text(page, part)).includes(markup.trimEnd()), part);
  }
  await page.getByText('Link to this test').click();
  await page.reload();
  assert.deepEqual(await names(page), [`${markup}.${markup}`]);
  await page.click('[data-view=timing]');
  assert.equal(await page.locator('img, body script:not([type])').count(), 0);
});

test("attempts, labels, sanitizer reports and the run's facts are shown", async (t) => {
  const page = await open(t, staged);
  const counts = ['2 failed', '2 passed', '1 of them flaky', '1 with sanitizer reports'];
  assert.deepEqual(await verdict(page), ['Failed', ...counts]);
  assert.match(await text(page, '.attempt'), /Attempt 1 of 2.*connection refused/);
  assert.deepEqual(await texts(page, '.test .tag:is(.failed, .flaky)'), [
    'REGRESSION',
    'sanitizer report',
  ]);
  assert.equal(await text(page, '.stack'), 'poll libc.so.6+0xabc');
  assert.equal(await text(page, '#notes'), 'Warning a dump was not written');
  assert.match(await text(page, '#context'), /^asan · shard 2 of 4/);
  await page.click('[data-view=run]');
  assert.match(await text(page, '#run'), /Server log.*starting the server/s);
});

test("a test's recent outcomes and durations are drawn", async (t) => {
  const page = await open(t, staged);
  const bars = await page
    .locator('.recent .past i')
    .evaluateAll((all) => all.map((bar) => `${bar.className} ${bar.offsetHeight}`));
  assert.deepEqual(bars, ['failed 24', 'passed 12', 'failed 48']);
  assert.match(await text(page, '.recent'), /1 of the last 2 earlier runs.*75.0 ms to 150 ms/);
  assert.equal(await page.locator('summary .past i').count(), 3);
});

test('images are inline, links lead to the files, and only source files are quoted', async (t) => {
  const page = await open(t, staged);
  const widths = await page
    .locator('img')
    .evaluateAll((images) =>
      Promise.all(images.map((image) => image.decode().then(() => image.naturalWidth))),
    );
  assert.deepEqual(widths, [24, 24, 24]);
  assert.ok(existsSync(fileURLToPath(await page.getByText('é #0?.SVG').evaluate((a) => a.href))));
  assert.match(
    await text(page, '.attachments'),
    /huge.png 3.0 MiB · not shown.*gone.log No such file/,
  );
  assert.ok(!readFileSync(staged, 'utf8').includes('hunter2'));
});

test('the timeline packs hosts into lanes and leads to a test', async (t) => {
  const page = await open(t, staged);
  await page.click('[data-view=timing]');
  assert.equal(await text(page, '.timeline h2 span'), '5 hosts in 2 lanes');
  assert.deepEqual(await texts(page, '.slowest .time'), ['830 ms', '300 ms', '200 ms', '50.0 ms']);
  const { width, height } = await page.locator('canvas').boundingBox();
  await page.click('canvas', { position: { x: width * 0.9, y: height - 20 } });
  await page.locator('#status').waitFor();
  assert.deepEqual(await names(page), ['Net.Closes']);
});

test("the tabs fit a phone with the run's notes and files", async (t) => {
  const page = await open(t, staged, { viewport: { width: 320, height: 640 } });
  const { x, width } = await page.locator('#theme').boundingBox();
  assert.ok(x + width <= 320, `the last button ends at ${x + width}`);
});

test('it follows the colour scheme and fits a phone', async (t) => {
  const page = await open(t, shop, { colorScheme: 'dark', viewport: { width: 320, height: 640 } });
  assert.equal(await style(page.locator('body'), 'backgroundColor'), 'rgb(15, 18, 22)');
  await page.click('#theme');
  assert.equal(await style(page.locator('body'), 'backgroundColor'), 'rgb(245, 246, 248)');
  for (const view of ['tests', 'timing', 'run']) {
    await page.click(`[data-view=${view}]`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, view);
  }
});

test('a flood of text is bounded, says what it left out, and spares the crash', async (t) => {
  const file = stagedReport('flood');
  assert.ok(statSync(file).size < 18 << 20);
  const page = await open(t, file);
  assert.equal((await texts(page, '.output'))[0], 'last words');
  assert.equal(await page.getByText('949 more failures left out.').count(), 1);
  await page.getByText('Show more (1,951 left)').click();
  assert.equal(await page.locator('.test').count(), 550);
  await page.fill('#search', 'Flood.1999');
  assert.match(await text(page, '.body'), /mmm.*97.7 KiB left out/s);
});
