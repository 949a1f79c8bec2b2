import { withoutColours } from './colours.js';
import { noDetails, rankOf } from './data.js';

/** @import {Details, Run, Test} from './data.js' */

/** @type {[string, {label: string, keeps: (test: Test) => boolean}][]} */
export const filters = [
  ['all', { label: 'All', keeps: () => true }],
  ['failed', { label: 'Failed', keeps: ({ status }) => status.style === 'failed' }],
  ['flaky', { label: 'Flaky', keeps: ({ status }) => status.style === 'flaky' }],
  ['sanitizer', { label: 'Sanitizer', keeps: ({ details }) => 'sanitizerReports' in details }],
  ['skipped', { label: 'Skipped', keeps: ({ status }) => status.style === 'skipped' }],
  [
    'passed',
    {
      label: 'Passed',
      keeps: ({ status }) => status.style === 'passed' || status.style === 'flaky',
    },
  ],
];

/** @type {Map<string, {label: string, compare: (a: Test, b: Test) => number}>} */
export const sorts = new Map([
  ['outcome', { label: 'Failures first', compare: (a, b) => rankOf(a) - rankOf(b) }],
  ['name', { label: 'By name', compare: (a, b) => (a.uid < b.uid ? -1 : Number(a.uid > b.uid)) }],
  ['duration', { label: 'Slowest first', compare: (a, b) => b.duration - a.duration }],
  ['start', { label: 'In run order', compare: (a, b) => a.start - b.start }],
]);

/** @param {Test} test */
function durationBand({ duration }) {
  if (duration < 1e3) return 'Under 1 ms';
  if (duration < 1e5) return '1 to 100 ms';
  if (duration < 1e6) return '100 ms to 1 s';
  return duration < 1e7 ? '1 to 10 s' : '10 s or more';
}

/**
 * @param {Run} run
 * @returns {Map<string, (test: Test) => string | undefined>} Each way to group, by its name.
 */
export function groupingsOf(run) {
  /** @type {ReturnType<typeof groupingsOf>} */
  const groupings = new Map();
  groupings.set('suite', (test) => test.suite);
  groupings.set('file', (test) => test.file);
  if (run.hasManyExecutables) groupings.set('executable', (test) => test.executable.name);
  groupings.set('outcome', (test) => test.status.word);
  groupings.set('duration', durationBand);
  groupings.set('host', (test) => `Host ${test.host}`);
  if (run.data.details.some((details) => details.labels)) {
    groupings.set('label', (test) =>
      test.details.labels?.map((label) => label.split(':')[0]).join(', '),
    );
  }
  const mostGroupings = 30;
  for (const { traits = [], properties = [] } of run.data.details) {
    for (const { key = '' } of [...traits, ...properties]) {
      if (groupings.size === mostGroupings) return groupings;
      groupings.set(
        `“${key}”`,
        ({ details }) =>
          details.traits?.find((trait) => trait.key === key)?.value ??
          details.properties?.find((property) => property.key === key)?.value,
      );
    }
  }
  return groupings;
}

/**
 * @param {Details} details
 * @returns {string}
 */
function searchedText(details) {
  const { failures = [], sanitizerReports = [], traits = [], properties = [] } = details;
  const texts = [
    details.skipReason,
    details.output,
    details.errors,
    details.labels?.join('\n'),
    ...[...failures, ...sanitizerReports].map((failure) => failure.message),
    ...[...traits, ...properties].map(({ key = '', value = '' }) => `${key}=${value}`),
    details.stack?.map((frame) => frame.name).join('\n'),
    details.attachments?.map((attachment) => attachment.name).join('\n'),
    details.attempts?.map(searchedText).join('\n'),
  ];
  return withoutColours(texts.filter((text) => typeof text === 'string').join('\n'));
}

/** Answers the list's questions. All that is slow is done once, and kept by each test's place. */
export class Index {
  #tests;
  /** @type {string[]} What a search looks at. */
  #texts;
  /** A bit for each filter that keeps the test. */
  #kinds;
  /** @type {Map<string, Uint32Array>} */
  #orders = new Map();

  /** @param {Test[]} tests */
  constructor(tests) {
    this.#tests = tests;
    this.#texts = tests.map(() => '');
    this.#kinds = new Uint8Array(tests.length);
    filters.forEach(([, { keeps }], bit) => {
      tests.forEach((test, at) => (this.#kinds[at] |= Number(keeps(test)) << bit));
    });
  }

  /** @param {number} at */
  #textAt(at) {
    if (this.#texts[at]) return this.#texts[at];
    const { uid, details } = this.#tests[at];
    const text = details === noDetails ? uid : `${uid}\n${searchedText(details)}`;
    return (this.#texts[at] = text.toLowerCase());
  }

  /** @param {string} sort */
  #inOrder(sort) {
    const tests = this.#tests;
    const compare = sorts.get(sort)?.compare ?? (() => 0);
    const order =
      this.#orders.get(sort) ??
      new Uint32Array(tests.map((_, at) => at).sort((a, b) => compare(tests[a], tests[b])));
    this.#orders.set(sort, order);
    return order;
  }

  /** Does ahead, in short steps that let the page respond, what a first search or sort would do. */
  async prepare() {
    const pause = () => new Promise((resume) => setTimeout(resume));
    for (let at = 0; at < this.#tests.length; ++at) {
      if (at % 5000 === 0) await pause();
      this.#textAt(at);
    }
    for (const sort of sorts.keys()) {
      await pause();
      this.#inOrder(sort);
    }
  }

  /**
   * @param {string} search Words or "phrases" that must all occur; after a minus, that must not.
   * @param {string} sort
   * @param {string} filter
   * @returns {{tests: Test[], counts: number[]}} With the count that each filter would give.
   */
  find(search, sort, filter) {
    const kinds = this.#kinds.slice();
    for (const [, minus, phrase, word] of search
      .toLowerCase()
      .matchAll(/(-?)(?:"([^"]+)"?|(\S+))/g)) {
      for (let at = 0; at < kinds.length; ++at) {
        if (kinds[at] && this.#textAt(at).includes(phrase ?? word) === Boolean(minus))
          kinds[at] = 0;
      }
    }
    const chosen = filters.findIndex(([name]) => name === filter);
    const wanted = 1 << Math.max(chosen, 0);
    const order = this.#inOrder(sort);
    const tests = [];
    const ofKind = new Uint32Array(1 << filters.length);
    for (let next = 0; next < order.length; ++next) {
      const at = order[next];
      ++ofKind[kinds[at]];
      if (kinds[at] & wanted) tests.push(this.#tests[at]);
    }
    const counts = filters.map((_, bit) =>
      ofKind.reduce((sum, count, kind) => sum + count * ((kind >> bit) & 1), 0),
    );
    return { tests, counts };
  }
}
