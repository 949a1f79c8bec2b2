import { statusOf } from './data.js';

/**
 * @import {Executable, Run, Status, Test} from './data.js'
 * @typedef {{test: Test, status: Status, host: number, start: number, end: number}} Bar
 */

const mostLanes = 256;

/**
 * In a merged report, hosts of different runs may have one number.
 * @param {Bar[]} bars In order of their start.
 */
function splitAtOverlaps(bars) {
  const rounding = 1000;
  /** @type {Bar[][]} */
  const stretches = [];
  bars.forEach((bar, at) => {
    if (at === 0 || bar.start + rounding < bars[at - 1].end) stretches.push([]);
    stretches[stretches.length - 1].push(bar);
  });
  return stretches;
}

/**
 * Every attempt whose time is known, by host. A host takes the first lane that is free.
 * @param {Run} run
 * @returns {{lanes: Bar[][], hostCount: number}}
 */
export function packLanes(run) {
  /** @type {Map<Executable, Map<number, Bar[]>>} */
  const executables = new Map();
  /** @type {(test: Test, status: Status, host: number, start: number, duration: number) => void} */
  const add = (test, status, host, start, duration) => {
    if (start < 0 || (host === 0 && test.details.isPhase)) return;
    const hosts = executables.get(test.executable) ?? new Map();
    if (!hosts.has(host)) executables.set(test.executable, hosts.set(host, []));
    hosts.get(host).push({ test, status, host, start, end: start + duration });
  };
  for (const test of run.tests) {
    for (const attempt of test.details.attempts ?? []) {
      const { outcome = 0, host = 0, start = 0, duration = 0 } = attempt;
      add(test, statusOf(outcome, attempt), host, start, duration);
    }
    add(test, test.status, test.host, test.start, test.duration);
  }

  const hosts = [...executables.values()].flatMap((byNumber) => [...byNumber.values()]);
  for (const bars of hosts) bars.sort((a, b) => a.start - b.start);
  const stretches = hosts.flatMap(splitAtOverlaps).sort((a, b) => a[0].start - b[0].start);
  /** @type {{bars: Bar[], end: number}[]} */
  const lanes = [];
  for (const bars of stretches) {
    let lane = lanes.find(({ end }) => end <= bars[0].start) ?? lanes[mostLanes - 1];
    if (!lane) lanes.push((lane = { bars: [], end: 0 }));
    for (const bar of bars) {
      lane.bars.push(bar);
      lane.end = Math.max(lane.end, bar.end);
    }
  }
  return { lanes: lanes.map((lane) => lane.bars), hostCount: hosts.length };
}
