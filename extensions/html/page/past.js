import { formatDuration, make, plural } from './dom.js';

/**
 * @import {Run, Test} from './data.js'
 * @typedef {{word: string, style: string, duration: number, when: string}} Bar
 */

/** In the order of `proctor::PastOutcome`. */
const pastOutcomes = [
  { word: 'Passed', style: 'passed' },
  { word: 'Failed', style: 'failed' },
  { word: 'Passed and failed', style: 'flaky' },
];

/**
 * The test's earlier runs, then this one.
 * @param {Run} run
 * @param {Test} test
 * @returns {Bar[]}
 */
function barsOf(run, { details: { past = [] }, status, duration }) {
  const bars = [];
  for (let at = 0; at < past.length; at += 3) {
    const time = new Date((run.data.start ?? 0) / 1e3 - past[at] * 60e3);
    const when = `${time.toISOString().slice(0, 16).replace('T', ' ')} UTC`;
    bars.push({ ...pastOutcomes[past[at + 1]], duration: past[at + 2], when });
  }
  return [...bars, { word: status.word, style: status.style, duration, when: 'this run' }];
}

/**
 * A bar for each run: its colour is the outcome and its height the duration.
 * @param {Bar[]} bars
 */
function chartOf(bars) {
  const longest = Math.max(1, ...bars.map((bar) => bar.duration));
  const failures = bars.slice(0, -1).filter((bar) => bar.style !== 'passed').length;
  const ariaLabel = `Failed in ${failures} of the last ${plural(bars.length - 1, 'earlier run')}`;
  const draw = (/** @type {Bar} */ bar) => {
    const title = `${bar.word}, ${formatDuration(bar.duration)}, ${bar.when}`;
    const element = make('i', { className: bar.style, title });
    element.style.height = `${(100 * bar.duration) / longest}%`;
    return element;
  };
  return make('span', { className: 'past', role: 'img', ariaLabel }, bars.map(draw));
}

/**
 * @param {Run} run
 * @param {Test} test
 */
export function pastStrip(run, test) {
  return test.details.past && chartOf(barsOf(run, test));
}

/**
 * @param {Run} run
 * @param {Test} test
 */
export function pastView(run, test) {
  if (!test.details.past) return undefined;
  const bars = barsOf(run, test);
  const chart = chartOf(bars);
  const times = bars.slice(0, -1).map((bar) => bar.duration);
  const ends = [Math.min(...times), Math.max(...times)].map(formatDuration);
  const range = [...new Set(ends)].join(' to ');
  const caption = `${chart.ariaLabel}, which took ${range}. The last bar is this run.`;
  return make('div', 'recent', make('h3', '', 'Recent runs'), chart, make('p', 'faint', caption));
}
