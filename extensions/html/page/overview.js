import { visible } from './colours.js';
import { definitions, formatCount, formatDuration, make } from './dom.js';
import { attachmentsView, streamView } from './evidence.js';
import { linkTo } from './row.js';

/** @import {Data, Run} from './data.js' */

/** @param {Data} data */
function formatStart({ start }) {
  return start
    ? `${new Date(start / 1000).toISOString().slice(0, 19).replace('T', ' ')} UTC`
    : undefined;
}

/** @param {Data} data */
export function contextLine(data) {
  const { configuration, shard, machine, duration = 0 } = data;
  const parts = [
    configuration,
    shard && `shard ${shard}`,
    machine,
    formatStart(data),
    formatDuration(duration),
  ];
  return parts.filter(Boolean).join(' · ');
}

/** @param {NonNullable<Data['notes']>} notes */
export function notesView(notes) {
  const kinds = [
    ['Note', 'skipped'],
    ['Warning', 'flaky'],
    ['Error', 'failed'],
  ];
  return notes.map(({ severity = 0, text = '' }) => {
    const [word, style] = kinds[severity];
    return make('p', `note ${style}`, make('b', '', `${word} `), visible(text));
  });
}

/** @param {Run} run */
export function proportionsView({ tests, data }) {
  const counts = { failed: 0, flaky: 0, passed: 0, skipped: 0, unrun: data.notRun ?? 0 };
  for (const test of tests) ++counts[test.status.style];
  const parts = Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([style, count]) => {
      const element = make('span', style);
      element.style.flexGrow = `${count}`;
      return element;
    });
  return make('div', 'proportions', parts);
}

/** @param {Run} run */
export function slowestView(run) {
  const slowest = run.tests
    .slice()
    .sort((a, b) => b.duration - a.duration)
    .slice(0, 15);
  const rows = slowest.map((test) => {
    const bar = make('span', '');
    bar.style.width = `${(100 * test.duration) / (slowest[0].duration || 1)}%`;
    return make(
      'li',
      test.status.style,
      make('a', { className: 'name', href: linkTo(run, test) }, visible(test.uid)),
      make('span', 'meter', bar),
      make('span', 'time', formatDuration(test.duration)),
    );
  });
  return make(
    'div',
    '',
    make('h2', '', 'Slowest tests', make('a', { href: '#sort=duration' }, 'All by duration')),
    make('ol', 'slowest', rows),
  );
}

/** @param {Run} run */
export function runView({ data, tests }) {
  const executables = (data.executables ?? []).map(
    ({ name, path, framework, compiler, architecture }) =>
      make(
        'div',
        '',
        `${path ?? name ?? ''} `,
        make('span', 'faint', [framework, compiler, architecture].filter(Boolean).join(' · ')),
      ),
  );
  return make(
    'div',
    'body',
    definitions([
      ['Started', formatStart(data)],
      ['Duration', formatDuration(data.duration ?? 0)],
      ['Time in tests', formatDuration(tests.reduce((sum, test) => sum + test.duration, 0))],
      ['Results', formatCount(tests.length)],
      ['Exit code', `${data.exitCode ?? 'none yet'}`],
      ['Configuration', data.configuration],
      ['Shard', data.shard],
      ['Run id', data.runId],
      ['Machine', data.machine],
      ['User', data.user],
      [executables.length === 1 ? 'Executable' : 'Executables', make('div', '', executables)],
      ['Written by', `Proctor ${data.version}`],
    ]),
    notesView(data.notes ?? []),
    attachmentsView(data.attachments),
    streamView('Output outside tests', data.output),
  );
}
