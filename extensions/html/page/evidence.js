import { colouredBlock, visible } from './colours.js';
import { definitions, formatSize, make, plural } from './dom.js';

/**
 * @import {Attachment, Evidence, Failure, Frame, Position, Run, Stream} from './data.js'
 * @import {Child} from './dom.js'
 */

/** @param {Position} position */
export function formatPosition({ file = '', line }) {
  return line ? `${file}:${line}` : file;
}

/**
 * @param {string} title
 * @param {...(Child | Child[])} content
 */
function part(title, ...content) {
  return make('div', 'part', make('h3', '', title), ...content);
}

/**
 * @param {Run} run
 * @param {Position} position
 */
function sourceView(run, { excerpt, line }) {
  const source = run.data.excerpts?.[(excerpt ?? 0) - 1];
  if (!source) return undefined;
  const lines = source.text
    .slice(0, -1)
    .split('\n')
    .map((text, at) => {
      const number = source.firstLine + at;
      return make(
        number === line ? 'mark' : 'span',
        '',
        make('i', '', `${number}`),
        visible(text),
        '\n',
      );
    });
  return make('pre', 'source', make('code', '', lines));
}

/**
 * @param {Run} run
 * @param {Failure} failure
 */
function failureView(run, failure) {
  const { omittedBefore, file, message = '' } = failure;
  return make(
    'div',
    'failure',
    omittedBefore ? make('p', 'faint', `${plural(omittedBefore, 'more failure')} left out.`) : '',
    file && make('p', 'position', formatPosition(failure)),
    make('div', 'beside', colouredBlock('message', message), sourceView(run, failure)),
  );
}

/**
 * @param {Run} run
 * @param {Frame} frame
 */
function frameView(run, frame) {
  const { name = '??', module, offset = 0, isInlined } = frame;
  const place = module ? `${module}+0x${offset.toString(16)}` : formatPosition(frame);
  return make(
    'li',
    '',
    make('b', '', name),
    ' ',
    make('span', 'faint', place, isInlined && ' (inlined)'),
    sourceView(run, frame),
  );
}

/**
 * @param {string} title
 * @param {Stream} [stream]
 */
export function streamView(title, stream) {
  if (stream === undefined) return undefined;
  if (typeof stream === 'string') return part(title, colouredBlock('output', stream));
  return part(
    title,
    make('p', 'faint', `${formatSize(stream)} left out, to keep this page small.`),
  );
}

/** @param {Attachment[]} [attachments] */
export function attachmentsView(attachments) {
  const items = attachments?.map(({ name = '', link, description, size = 0, image, problem }) => {
    const facts = [description, (size > 0 || !problem) && formatSize(size), problem];
    return make(
      'li',
      '',
      image && make('img', { src: image, alt: name }),
      make('a', { href: link }, visible(name)),
      ' ',
      make('span', 'faint', facts.filter(Boolean).join(' · ')),
    );
  });
  return items && part('Attachments', make('ul', 'attachments', items));
}

/**
 * @param {Run} run
 * @param {Evidence} evidence
 * @returns {Child[]}
 */
export function evidenceView(run, evidence) {
  const {
    failures = [],
    sanitizerReports,
    stack,
    omittedFrames,
    skipReason,
    properties,
  } = evidence;
  return [
    ...failures.map((failure) => failureView(run, failure)),
    skipReason && colouredBlock('message', skipReason),
    stack &&
      part(
        'Stack',
        make(
          'ol',
          'stack',
          stack.map((frame) => frameView(run, frame)),
        ),
        omittedFrames ? make('p', 'faint', `${plural(omittedFrames, 'more frame')} left out.`) : '',
      ),
    sanitizerReports &&
      part(
        'Sanitizer reports',
        sanitizerReports.map((report) => failureView(run, report)),
      ),
    streamView('Standard output', evidence.output),
    streamView('Error output', evidence.errors),
    attachmentsView(evidence.attachments),
    properties &&
      part('Properties', definitions(properties.map(({ key = '', value = '' }) => [key, value]))),
  ];
}
