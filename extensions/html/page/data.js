// The JSON that the report's writer embeds. It leaves out members that are empty or zero.
// Times are microseconds, counted from the start of the run.

/**
 * @typedef {{key?: string, value?: string}} Property
 * @typedef {{firstLine: number, text: string}} Excerpt
 * @typedef {{file?: string, line?: number, excerpt?: number}} Position Excerpts count from 1.
 * @typedef {Position & {message?: string, omittedBefore?: number}} Failure
 * @typedef {Position & {name?: string, module?: string, offset?: number, isInlined?: 1}} Frame
 * @typedef {{name?: string, path?: string, framework?: string, compiler?: string,
 *   architecture?: string}} Executable
 * @typedef {{name?: string, link: string, description?: string, size?: number, image?: string,
 *   problem?: string}} Attachment
 * @typedef {string | number} Stream Its text, or its size if that was left out.
 *
 * @typedef {{failures?: Failure[], sanitizerReports?: Failure[], stack?: Frame[],
 *   omittedFrames?: number, skipReason?: string, properties?: Property[], output?: Stream,
 *   errors?: Stream, attachments?: Attachment[], labels?: string[], isExcused?: 1}} Evidence
 * @typedef {Evidence & {outcome?: number, host?: number, start?: number,
 *   duration?: number}} Attempt
 * @typedef {Evidence & {index?: number, isPhase?: 1, rerun?: string, traits?: Property[],
 *   attempts?: Attempt[], past?: number[]}} Details For each earlier run, oldest first, `past` has
 *   its age in minutes, its outcome and its duration.
 *
 * @typedef {object} Data
 * @property {string} version
 * @property {number} [start] Since the Unix epoch.
 * @property {number} [duration]
 * @property {string} [runId]
 * @property {string} [machine]
 * @property {string} [user]
 * @property {string} [configuration]
 * @property {string} [shard]
 * @property {number} [exitCode]
 * @property {number} [notRun]
 * @property {{severity?: number, text?: string}[]} [notes]
 * @property {Executable[]} [executables]
 * @property {{executable?: number, suite?: string, file?: string, startsUid?: 1}[]} [places]
 * @property {(string | number)[]} table For each result: the rest of its uid, place, line, outcome,
 *   host, start less the previous result's, and duration.
 * @property {Details[]} details
 * @property {Stream} [output] From outside tests.
 * @property {Attachment[]} [attachments]
 * @property {Excerpt[]} [excerpts]
 *
 * @typedef {{word: string, style: 'passed' | 'skipped' | 'failed' | 'flaky', rank: number}} Status
 * @typedef {{uid: string, suite: string, file: string, line: number, executable: Executable,
 *   status: Status, host: number, start: number, duration: number, details: Details}} Test
 * @typedef {{data: Data, tests: Test[], hasManyExecutables: boolean}} Run
 */

/** @type {Status[]} In the order of `proctor::Outcome`. A lower rank is listed sooner. */
const outcomes = [
  { word: 'Passed', style: 'passed', rank: 8 },
  { word: 'Skipped', style: 'skipped', rank: 7 },
  { word: 'Failed', style: 'failed', rank: 3 },
  { word: 'Error', style: 'failed', rank: 1 },
  { word: 'Cancelled', style: 'failed', rank: 4 },
  { word: 'Timed out', style: 'failed', rank: 2 },
];
/** @type {Status} */
const crashed = { word: 'Crashed', style: 'failed', rank: 0 };
/** @type {Status} */
const flaky = { word: 'Flaky', style: 'flaky', rank: 5 };
/** @type {Details} */
export const noDetails = {};

/**
 * @param {number} outcome
 * @param {Details} details
 * @returns {Status}
 */
export function statusOf(outcome, details) {
  const status = outcomes[outcome];
  if (status.word === 'Error' && details.stack) return crashed;
  return status.style === 'passed' && details.attempts ? flaky : status;
}

/** @param {Test} test */
export function rankOf({ status, details }) {
  return details.sanitizerReports ? Math.min(status.rank, flaky.rank + 1) : status.rank;
}

/** @param {Test} test */
export function needsAttention(test) {
  return rankOf(test) <= flaky.rank + 1;
}

/**
 * @param {string} json
 * @returns {Run}
 */
export function readRun(json) {
  /** @type {Data} */
  const data = JSON.parse(json);
  const { table, places = [], executables = [] } = data;
  const columns = 7;
  /** @type {Details[]} */
  const details = new Array(table.length / columns).fill(noDetails);
  for (const entry of data.details) details[entry.index ?? 0] = entry;

  let start = 0;
  const tests = details.map((entry, index) => {
    const row = index * columns;
    const { suite = '', file = '', executable = 0, startsUid } = places[Number(table[row + 1])];
    start += Number(table[row + 5]);
    return {
      uid: (startsUid ? `${suite}.` : '') + table[row],
      suite,
      file,
      line: Number(table[row + 2]),
      executable: executables[executable],
      status: statusOf(Number(table[row + 3]), entry),
      host: Number(table[row + 4]),
      start,
      duration: Number(table[row + 6]),
      details: entry,
    };
  });
  return { data, tests, hasManyExecutables: executables.length > 1 };
}
