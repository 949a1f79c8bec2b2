import { withoutColours } from './colours.js';
import { noDetails, rankOf } from './data.js';

/**
 * @import {Details, Run, Test} from './data.js'
 * @typedef {{test: Test, at: number, text: string}} Entry A test, and what a search looks at.
 */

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

/** Answers the list's questions. All that is slow is done once. */
export class Index {
  /** @type {Map<string, Entry[]>} */
  #orders = new Map();
  /** @type {Entry[]} */
  #entries;

  /** @param {Test[]} tests */
  constructor(tests) {
    this.#entries = tests.map((test, at) => ({ test, at, text: '' }));
  }

  /** @param {Entry} entry */
  static #textOf(entry) {
    const { uid, details } = entry.test;
    entry.text ||= (details === noDetails ? uid : `${uid}\n${searchedText(details)}`).toLowerCase();
    return entry.text;
  }

  /** @param {string} sort */
  #inOrder(sort) {
    const compare = sorts.get(sort)?.compare ?? (() => 0);
    const order =
      this.#orders.get(sort) ?? this.#entries.slice().sort((a, b) => compare(a.test, b.test));
    this.#orders.set(sort, order);
    return order;
  }

  /** Does ahead, in short steps that let the page respond, what a first search or sort would do. */
  async prepare() {
    const pause = () => new Promise((resume) => setTimeout(resume));
    for (let at = 0; at < this.#entries.length; at += 5000) {
      await pause();
      this.#entries.slice(at, at + 5000).forEach(Index.#textOf);
    }
    for (const sort of sorts.keys()) {
      await pause();
      this.#inOrder(sort);
    }
  }

  /**
   * @param {string} search Words or "phrases" that must all occur; after a minus, that must not.
   * @param {string} sort
   */
  find(search, sort) {
    let matches = new Uint8Array(this.#entries.length).fill(1);
    for (const [, minus, phrase, word] of search
      .toLowerCase()
      .matchAll(/(-?)(?:"([^"]+)"?|(\S+))/g)) {
      // In the order of memory, which is faster than any other.
      matches = matches.map((matched, at) =>
        Number(matched && Index.#textOf(this.#entries[at]).includes(phrase ?? word) === !minus),
      );
    }
    /** @type {Test[]} */
    const found = [];
    for (const { test, at } of this.#inOrder(sort)) if (matches[at]) found.push(test);
    return found;
  }
}
