import { visible, withoutColours } from './colours.js';
import { statusOf } from './data.js';
import { foldable, formatDuration, make } from './dom.js';
import { evidenceView, formatPosition } from './evidence.js';
import { pastStrip, pastView } from './past.js';

/** @import {Attempt, Evidence, Run, Status, Test} from './data.js' */

/**
 * @param {Run} run
 * @param {Test} test
 */
export function linkTo(run, test) {
  const parameters = new URLSearchParams({ test: test.uid });
  if (run.hasManyExecutables) parameters.set('in', test.executable.name ?? '');
  return `#${parameters}`;
}

/** @param {Status} status */
export function badge(status) {
  return make('span', `badge ${status.style}`, status.word);
}

/** @param {Evidence} [evidence] */
function gist(evidence = {}) {
  const failure = (evidence.failures ?? evidence.sanitizerReports)?.[0];
  const text = withoutColours((failure?.message ?? evidence.skipReason ?? '').slice(0, 300));
  return text.replace(/\s+/g, ' ');
}

/** @param {string} command */
function commandView(command) {
  const code = make('code', '', command);
  const button = make('button', { type: 'button', className: 'copy' }, 'Copy');
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(command);
      button.textContent = 'Copied';
    } catch {
      // A page that came over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(code);
      button.textContent = 'Press Ctrl+C';
    }
  };
  button.onblur = () => (button.textContent = 'Copy');
  return make('div', 'command', make('span', 'faint', 'Run it again'), code, button);
}

/**
 * @param {Run} run
 * @param {Test} test
 */
function attemptsView(run, { details: { attempts = [] }, status }) {
  /** @type {(attempt: Attempt, index: number) => HTMLElement} */
  const attemptView = (attempt, index) => {
    const ending = statusOf(attempt.outcome ?? 0, attempt);
    const summary = [
      badge(ending),
      make('span', 'name', `Attempt ${index + 1} of ${attempts.length + 1}`),
      make('span', 'gist', gist(attempt)),
      make('span', 'time', formatDuration(attempt.duration ?? 0)),
    ];
    const makeBody = () => make('div', 'body', evidenceView(run, attempt));
    return foldable(
      `attempt ${ending.style}`,
      summary,
      makeBody,
      index === 0 && status.style === 'flaky',
    );
  };
  return attempts.length > 0 && make('div', 'rows', attempts.map(attemptView));
}

/**
 * @param {Run} run
 * @param {Test} test
 */
function bodyView(run, test) {
  const { rerun, traits = [] } = test.details;
  const facts = [
    test.file && `Defined at ${formatPosition(test)}`,
    test.host > 0 && `host ${test.host}`,
    ...traits.map(({ key = '', value = '' }) => `${key}: ${value}`),
  ];
  return make(
    'div',
    'body',
    evidenceView(run, test.details),
    attemptsView(run, test),
    pastView(run, test),
    rerun && commandView(rerun),
    make(
      'p',
      'faint facts',
      make('span', '', facts.filter(Boolean).join(' · ')),
      make('a', { href: linkTo(run, test) }, 'Link to this test'),
    ),
  );
}

/**
 * @param {Run} run
 * @param {Test} test
 * @param {boolean} isOpen
 */
export function testRow(run, test, isOpen) {
  const { labels = [], attempts, isExcused, isPhase, sanitizerReports, attachments } = test.details;
  const tags = [
    run.hasManyExecutables && test.executable.name,
    isExcused && 'excused',
    isPhase && 'outside tests',
    attempts && `${attempts.length + 1} attempts`,
    attachments && `${attachments.length} attached`,
  ];
  const warnings = sanitizerReports ? [...labels, 'sanitizer report'] : labels;
  const summary = [
    badge(test.status),
    make('span', 'name', visible(test.uid)),
    ...warnings.map((label) =>
      make('span', `tag ${label === 'REGRESSION' ? 'failed' : 'flaky'}`, label),
    ),
    ...tags.map((tag) => tag && make('span', 'tag', tag)),
    make('span', 'gist', gist(test.details) || gist(attempts?.[0])),
    pastStrip(run, test),
    make('span', 'time', formatDuration(test.duration)),
  ];
  return foldable(`test ${test.status.style}`, summary, () => bodyView(run, test), isOpen);
}
