import { make } from './dom.js';

/**
 * @typedef {{color?: string, backgroundColor?: string, fontWeight?: string, opacity?: string,
 *   fontStyle?: string, textDecoration?: string}} Pen
 */

// eslint-disable-next-line no-control-regex
const sequences = /\x1b(?:\[([ -?]*)([@-~])|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B)/g;
// eslint-disable-next-line no-control-regex
const controls = /[\x00-\x08\x0b-\x1f]/g;
const mostSpans = 5000;

/** @param {number} index One of a terminal's 256 colours. */
function paletteColour(index) {
  if (index < 16) return `var(--ansi${index === 8 ? 8 : index % 8})`;
  const cube = [36, 6, 1].map((step) => Math.floor((index - 16) / step) % 6);
  const levels = cube.map((level) => (index >= 232 ? index * 10 - 2312 : level && level * 40 + 55));
  return `rgb(${levels.join()})`;
}

/**
 * @param {Pen} before
 * @param {string} parameters Of a sequence that ends in `m`.
 * @returns {Pen}
 */
function changePen(before, parameters) {
  let pen = { ...before };
  const codes = parameters.replace('::', ':').split(/[;:]/, 64).map(Number);
  for (let code; (code = codes.shift()) !== undefined;) {
    const layer = Math.floor(code / 10) % 3 === 0 ? 'color' : 'backgroundColor';
    if (code === 0) pen = {};
    else if (code === 1) pen.fontWeight = 'bold';
    else if (code === 2) pen.opacity = '0.7';
    else if (code === 22) pen.fontWeight = pen.opacity = '';
    else if (code === 3 || code === 23) pen.fontStyle = code === 3 ? 'italic' : '';
    else if (code === 4 || code === 24) pen.textDecoration = code === 4 ? 'underline' : '';
    else if (code === 39 || code === 49) pen[layer] = '';
    else if (code === 38 || code === 48) {
      const isIndexed = codes.shift() === 5;
      pen[layer] = isIndexed
        ? paletteColour(codes.shift() ?? 0)
        : `rgb(${codes.splice(0, 3).join()})`;
    } else if (code >= 30 && code < 48) pen[layer] = paletteColour(code % 10);
    else if (code >= 90 && code < 108) pen[layer] = paletteColour((code % 10) + 8);
  }
  return pen;
}

/** @param {string} text */
export function withoutColours(text) {
  return text.replace(sequences, '');
}

/** @param {string} text Gains a symbol for each control character, which would be invisible. */
export function visible(text) {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(controls, (control) => String.fromCharCode(0x2400 + control.charCodeAt(0)));
}

/**
 * Text as a terminal would colour it.
 * @param {string} className
 * @param {string} text
 */
export function colouredBlock(className, text) {
  const block = make('pre', className);
  /** @type {Pen} */
  let pen = {};
  let done = 0;
  let spans = 0;
  /** @param {string} piece */
  const draw = (piece) => {
    if (piece) Object.assign(block.appendChild(make('span', '', visible(piece))).style, pen);
  };
  for (const match of text.matchAll(sequences)) {
    draw(text.slice(done, match.index));
    done = match.index + match[0].length;
    if (match[2] === 'm') pen = changePen(pen, match[1]);
    if (++spans === mostSpans) {
      pen = {};
      break;
    }
  }
  draw(withoutColours(text.slice(done)).trimEnd());
  return block;
}
