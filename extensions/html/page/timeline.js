import { visible } from './colours.js';
import { formatDuration, make, plural } from './dom.js';
import { packLanes } from './lanes.js';
import { badge, linkTo } from './row.js';

/**
 * @import {Run} from './data.js'
 * @import {Bar} from './lanes.js'
 */

const axisHeight = 22;
const leastFailureWidth = 3;
const timelineHint = 'Point at a test to name it, click to open it. Keys: + − zoom, ← → move.';

/** When each test ran, on a canvas, because a run may have millions. */
export class Timeline {
  #run;
  #lanes;
  #laneHeight;
  #total;
  #from = 0;
  #span;
  #canvas = make('canvas', { tabIndex: 0, role: 'img', ariaLabel: 'Timeline of the tests' });
  #readout = make('p', 'readout faint', timelineHint);

  /** @param {Run} run */
  constructor(run) {
    const { lanes, hostCount } = packLanes(run);
    this.#run = run;
    this.#lanes = lanes;
    this.#laneHeight = Math.max(4, Math.min(34, Math.floor(480 / lanes.length)));
    this.#span = this.#total = lanes.flat().reduce((end, bar) => Math.max(end, bar.end), 1);
    this.#canvas.style.height = `${axisHeight + lanes.length * this.#laneHeight}px`;
    /** @type {(label: string, factor: number) => HTMLElement} */
    const zoomButton = (label, factor) =>
      make('button', { type: 'button', onclick: () => this.#zoom(factor, 0.5) }, label);
    this.element = make(
      'div',
      'timeline',
      make(
        'h2',
        '',
        'Timeline',
        make('span', 'faint', `${plural(hostCount, 'host')} in ${plural(lanes.length, 'lane')}`),
        zoomButton('Zoom in', 0.5),
        zoomButton('Zoom out', 2),
      ),
      lanes.length > 0
        ? [this.#canvas, this.#readout]
        : make('p', 'faint', 'No test has a known start.'),
    );
    this.#listen();
  }

  #listen() {
    const canvas = this.#canvas;
    let dragged = 0;
    new ResizeObserver(() => this.draw()).observe(canvas);
    canvas.onpointerdown = () => (dragged = 0);
    canvas.onpointermove = (event) => {
      if (event.buttons === 0) return this.#describe(this.#barAt(event));
      dragged += Math.abs(event.movementX);
      this.#move(-event.movementX / canvas.clientWidth);
    };
    canvas.onclick = (event) => {
      const bar = dragged < 4 && this.#barAt(event);
      if (bar) location.hash = linkTo(this.#run, bar.test);
    };
    canvas.onwheel = (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.#zoom(event.deltaY < 0 ? 0.8 : 1.25, event.offsetX / canvas.clientWidth);
    };
    canvas.onkeydown = ({ key, ctrlKey, metaKey }) => {
      if (ctrlKey || metaKey) return;
      if (['+', '=', '-'].includes(key)) this.#zoom(key === '-' ? 2 : 0.5, 0.5);
      if (key === 'ArrowLeft' || key === 'ArrowRight') this.#move(key === 'ArrowLeft' ? -0.2 : 0.2);
    };
  }

  /**
   * @param {number} factor
   * @param {number} anchor The part of the width that stays in place.
   */
  #zoom(factor, anchor) {
    const before = this.#span;
    this.#span = Math.min(this.#total, Math.max(10, before * factor));
    this.#move(((before - this.#span) * anchor) / this.#span);
  }

  /** @param {number} widths */
  #move(widths) {
    this.#from = Math.max(0, Math.min(this.#total - this.#span, this.#from + widths * this.#span));
    this.draw();
  }

  /** @param {MouseEvent} event */
  #barAt({ offsetX, offsetY }) {
    const pixel = this.#span / this.#canvas.clientWidth;
    const time = this.#from + offsetX * pixel;
    const lane = this.#lanes[Math.floor((offsetY - axisHeight) / this.#laneHeight)] ?? [];
    const reach = leastFailureWidth * pixel;
    const near = lane.filter((bar) => bar.start - reach <= time && time <= bar.end + reach);
    return (
      near.find((bar) => bar.status.style === 'failed') ??
      near.find((bar) => time <= bar.end) ??
      near[0]
    );
  }

  /** @param {Bar} [bar] */
  #describe(bar) {
    this.#canvas.style.cursor = bar ? 'pointer' : '';
    if (!bar) return this.#readout.replaceChildren(timelineHint);
    this.#readout.replaceChildren(
      badge(bar.status),
      make('span', 'name', visible(bar.test.uid)),
      `${formatDuration(bar.end - bar.start)}, on host ${bar.host} at ${formatDuration(bar.start)}`,
    );
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const context = this.#canvas.getContext('2d');
    if (!context || width === 0) return;
    this.#canvas.width = width * devicePixelRatio;
    this.#canvas.height = height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = '11px system-ui, sans-serif';
    context.textBaseline = 'middle';
    this.#drawAxis(context, width, height);
    // Failures come last, so that nothing covers them.
    for (const style of ['passed', 'skipped', 'flaky', 'failed'])
      this.#drawBars(context, width, style);
  }

  /** @param {string} name One of the theme's colours, which a canvas cannot resolve by itself. */
  #colour(name) {
    this.#canvas.style.color = `var(--${name})`;
    return getComputedStyle(this.#canvas).color;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} width
   * @param {number} height
   */
  #drawAxis(context, width, height) {
    const scale = width / this.#span;
    const least = 90 / scale;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = Math.max(1, power * ([1, 2, 5].find((times) => power * times >= least) ?? 10));
    const end = this.#from + this.#span;
    for (let time = Math.ceil(this.#from / step) * step; time < end; time += step) {
      const x = Math.round((time - this.#from) * scale);
      context.fillStyle = this.#colour('line');
      context.fillRect(x, 0, 1, height);
      context.fillStyle = this.#colour('faint');
      context.fillText(formatTick(time, step), x + 4, 9);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} width
   * @param {string} style
   */
  #drawBars(context, width, style) {
    const scale = width / this.#span;
    const leastWidth = style === 'passed' ? 1 : leastFailureWidth;
    const height = Math.floor(this.#laneHeight * 0.85);
    const colour = (context.fillStyle = this.#colour(`${style}-bar`));
    this.#lanes.forEach((bars, lane) => {
      const top = axisHeight + lane * this.#laneHeight;
      let painted = -1;
      for (const { status, start, end, test } of bars) {
        if (status.style !== style || end < this.#from || start > this.#from + this.#span) continue;
        const left = Math.max(
          0,
          Math.min(width - leastWidth, Math.floor((start - this.#from) * scale)),
        );
        const right = Math.max(
          left + leastWidth,
          Math.floor(Math.min((end - this.#from) * scale, width)) - 1,
        );
        if (right <= painted) continue;
        painted = right;
        context.fillRect(left, top, right - left, height);
        if (
          height < 14 ||
          right - left < 40 ||
          context.measureText(test.uid).width > right - left - 10
        )
          continue;
        context.fillStyle = style === 'failed' ? '#fff' : '#000';
        context.fillText(test.uid, left + 5, top + height / 2);
        context.fillStyle = colour;
      }
    });
  }
}

/**
 * @param {number} time
 * @param {number} step Between ticks. It decides how many digits tell them apart.
 */
function formatTick(time, step) {
  if (time === 0) return '0';
  const [size, unit] = time >= 1e6 || step >= 1e5 ? [1e6, 's'] : [1e3, 'ms'];
  return `${Math.round(time) / size} ${unit}`;
}
