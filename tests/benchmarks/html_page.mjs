// How soon the HTML report of 100,000 tests is usable, and how fast it answers.
import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { launch, reportOf } from '../html/browser.mjs';

const rounds = 3;
/** Each sets a control to a value, or clicks it. */
const actions = [
  ['search', '#search', 'test7'],
  ['search', '#search', 'test7 suite1'],
  ['search', '#search', ''],
  ['filter', '#filters button:last-child'],
  ['filter', '#filters button:first-child'],
  ['sort', '#sort', 'name'],
  ['sort', '#sort', 'duration'],
  ['group', '#group', 'suite'],
];

/** Runs in the page. Returns the time until the result of `action` is painted. */
async function timeInPage([, selector, value]) {
  const start = selector ? performance.now() : 0;
  const control = selector && document.querySelector(selector);
  if (value === undefined) {
    control?.click();
  } else {
    control.value = value;
    control.dispatchEvent(new Event(selector === '#search' ? 'input' : 'change'));
  }
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  if (!document.querySelector('#list summary')) throw new Error('The list is empty.');
  return performance.now() - start;
}

/** The time to load, and the slowest answer to each kind of action. */
async function measure(browser, file) {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(file).href);
  const times = { load: await page.evaluate(timeInPage, []) };
  await page.evaluate(() => new Promise((idle) => requestIdleCallback(idle)));
  for (const action of actions) {
    times[action[0]] = Math.max(times[action[0]] ?? 0, await page.evaluate(timeInPage, action));
  }
  await page.close();
  return times;
}

const browser = await launch();
console.log(
  `The HTML report of 100,000 tests in Chromium ${browser.version()}, median of ${rounds}`,
);
for (const [name, NOISY] of [
  ['empty tests', ''],
  ['noisy tests', '1'],
]) {
  const file = reportOf('benchmarks/many_tests', { TESTS: '100000', NOISY });
  const samples = [];
  while (samples.length < rounds) samples.push(await measure(browser, file));
  console.log(`  ${name}, ${(statSync(file).size / 2 ** 20).toFixed(1)} MiB`);
  for (const kind of Object.keys(samples[0])) {
    const median = samples.map((times) => times[kind]).sort((a, b) => a - b)[rounds >> 1];
    const target = kind === 'load' ? 2000 : 100;
    const verdict = median <= target ? 'met' : 'MISSED';
    console.log(
      `    ${kind.padEnd(6)} ${median.toFixed(0).padStart(5)} ms  target ${target} ms: ${verdict}`,
    );
  }
}
await browser.close();
