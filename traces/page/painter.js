// Draws one frame of the timeline. Its work is bounded by the pixels in view, however many steps there are.

const GUTTER = 104;
const RULER = 24;
const ROW_HEIGHT = 22;
const CORE_GAP = 7;
const MAX_ARROWS = 250;
const WORK_HEIGHT = ROW_HEIGHT - 5;
const WAIT_HEIGHT = ROW_HEIGHT - 9;
// With fewer pixels for a step, a row shows how busy each column is.
const PIXELS_PER_STEP = 2;
const WIDE_STEP = 26;  // has room for a label

/** @typedef {{row: number, cycles: Interval, tone: string, label: string}} Highlight */
/**
 * @typedef {object} View
 * @property {Row[]} rows
 * @property {number} from the first cycle in view
 * @property {number} to
 * @property {number} scroll
 * @property {number} width
 * @property {number} height
 * @property {number} cutAt
 * @property {Highlight[]} highlights
 */

/**
 * @param {number} rows above it
 * @param {number} cores above its own
 */
function rowTop(rows, cores) {
  return RULER + CORE_GAP + rows * ROW_HEIGHT + cores * CORE_GAP;
}

class Painter {
  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {View} view
   */
  constructor(pen, view) {
    this.pen = pen;
    this.view = view;
    this.scale = (view.width - GUTTER) / (view.to - view.from);
    this.style = getComputedStyle(document.documentElement);
    /** @type {Map<string, string>} */
    this.colours = new Map();
    /** @type {{row: number, step: number}[]} */
    this.arrows = [];
  }

  paint() {
    const {pen, view} = this;
    pen.font = '11px system-ui, sans-serif';
    pen.textBaseline = 'middle';
    this.box('card', 0, view.width, 0, view.height);
    const visible = [...view.rows.keys()].filter((row) => this.y(row) > 0 && this.y(row) < view.height);
    for (const row of visible) this.box('stripe', GUTTER, view.width, this.y(row), ROW_HEIGHT - 1);
    for (const tick of this.ticks()) this.box('line', this.x(tick), this.x(tick) + 1, RULER, view.height);
    for (const row of visible) this.paintRow(row);
    // Those between cores are fewer and say more, so they outlast the others as the view widens.
    const crossing = this.arrows.filter(({row, step}) => this.crossesCores(row, step));
    const arrows = [this.arrows, crossing].find((some) => some.length <= MAX_ARROWS) || [];
    for (const {row, step} of arrows) this.paintArrow(row, step);
    if (view.cutAt < view.to) this.box('starved', this.x(view.cutAt), view.width, RULER, view.height, 0.45);
    for (const highlight of view.highlights) this.paintHighlight(highlight);
    view.highlights.forEach((highlight, i) => this.paintTag(highlight, view.highlights[1 - i]));
    this.paintAxes(visible);
  }

  /** @param {number} cycle */
  x(cycle) {
    return GUTTER + (cycle - this.view.from) * this.scale;
  }

  /** @param {number} row */
  y(row) {
    return this.view.rows[row].top - this.view.scroll;
  }

  /** @param {string} name of a CSS variable */
  colour(name) {
    if (!this.colours.has(name)) this.colours.set(name, this.style.getPropertyValue(`--${name}`).trim());
    return String(this.colours.get(name));
  }

  /**
   * @param {string} colour
   * @param {number} left
   * @param {number} right
   * @param {number} top
   * @param {number} height
   */
  box(colour, left, right, top, height, alpha = 1) {
    const from = Math.round(Math.max(left, -2));
    const to = Math.round(Math.min(right, this.view.width + 2));
    if (right < 0) return;
    this.pen.fillStyle = this.colour(colour);
    this.pen.globalAlpha = alpha;
    this.pen.fillRect(from, top, Math.max(to - from, 1), height);
    this.pen.globalAlpha = 1;
  }

  /**
   * As much of `text` as fits.
   * @param {string} text
   * @param {string} colour
   * @param {number} left
   * @param {number} right
   * @param {number} middle
   */
  label(text, colour, left, right, middle) {
    const room = right - left - 8;
    if (room < 18) return;
    const width = this.pen.measureText(text).width;
    const shown = width <= room ? text : `${text.slice(0, Math.max(Math.floor(text.length * room / width) - 2, 1))}…`;
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillText(shown, left + 4, middle);
  }

  ticks() {
    const least = Math.max(90 / this.scale, 1);
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = decade * ([1, 2, 5].find((factor) => factor * decade >= least) || 10);
    const ticks = [];
    for (let tick = Math.ceil(this.view.from / step) * step; tick <= this.view.to; tick += step) ticks.push(tick + 0);
    return ticks;
  }

  /**
   * A pipe may wait while its earlier work is still in flight, so work goes over the waits.
   * @param {number} index
   */
  paintRow(index) {
    const {view} = this;
    const row = view.rows[index];
    const first = firstAtLeast(row.horizon, view.from);
    const steps = [];
    for (let step = first; step < row.length && row.reached[step] <= view.to;) {
      steps.push(step);
      // Of steps that crowd into a pixel, a few stand for all.
      const next = firstAtLeast(row.end, Math.max(row.end[step] + 1 / this.scale, view.from));
      step = next - step > 8 ? next : step + 1;
    }
    const isCrowded = (firstAtLeast(row.reached, view.to) - first) * PIXELS_PER_STEP > view.width - GUTTER;
    if (isCrowded) this.paintLoad(index);
    /** @type {(from: number, to: number) => boolean} */
    const standsOut = (from, to) => !isCrowded || (to - from) * this.scale >= WIDE_STEP;
    const waits = steps.filter((step) => standsOut(Math.max(row.reached[step], row.workedUntil[step - 1] || 0),
      row.start[step]));
    for (const step of waits) this.paintWait(index, step);
    const work = steps.filter((step) => row.isWork(step) && standsOut(row.start[step], row.end[step]));
    for (const step of work) this.paintFlight(index, step);
    for (const step of work) this.paintWork(index, step);
  }

  /**
   * Each column is shared between work and waiting as its cycles are.
   * @param {number} index
   */
  paintLoad(index) {
    const row = this.view.rows[index];
    const bottom = this.y(index) + 2 + WORK_HEIGHT;
    /** @param {number} cycles */
    const heightOf = (cycles) => (cycles > 0 ? Math.max(Math.round(cycles * this.scale * WORK_HEIGHT), 1) : 0);
    for (let x = GUTTER; x < this.view.width; ++x) {
      const [from, to] = [x, x + 1].map((edge) => this.view.from + (edge - GUTTER) / this.scale);
      const work = row.workBefore(to) - row.workBefore(from);
      const both = work + row.waitBefore(to) - row.waitBefore(from);
      this.box('wait', x, x + 1, bottom - heightOf(both), heightOf(both));
      this.box(row.pipe, x, x + 1, bottom - heightOf(work), heightOf(work));
    }
  }

  /**
   * @param {number} index
   * @param {number} step
   */
  paintWait(index, step) {
    const row = this.view.rows[index];
    const {stuck, cause} = data.operations[row.operation[step]];
    const [reached, start] = [this.x(row.reached[step]), this.x(row.start[step])];
    const top = this.y(index) + 4;
    if (start - reached >= 0.5) {
      const idleFrom = Math.max(reached, step > 0 ? this.x(row.workedUntil[step - 1]) : 0, GUTTER);
      if (idleFrom < start) this.box(stuck ? 'second-tint' : 'wait', idleFrom, start, top, WAIT_HEIGHT);
      this.label(`${stuck ? 'stuck' : 'wait'}: ${cause}`, stuck ? 'error' : 'wait-text', idleFrom,
        Math.min(start, this.view.width), this.y(index) + ROW_HEIGHT / 2);
    }
    if (row.signalRow[step] >= 0) this.arrows.push({row: index, step});
    if (!row.isWork(step) && this.scale > 0.05) this.box('arrow', start, start + 1, top, WAIT_HEIGHT, 0.6);
  }

  /**
   * @param {number} index
   * @param {number} step
   */
  paintFlight(index, step) {
    const row = this.view.rows[index];
    if (row.done[step] <= row.end[step]) return;
    const [end, done] = [this.x(row.end[step]), this.x(row.done[step])];
    this.box('stripe', end, done, this.y(index) + 2, WORK_HEIGHT);
    this.box(row.pipe, end, done, this.y(index) + 2, WORK_HEIGHT, 0.55);
  }

  /**
   * @param {number} index
   * @param {number} step
   */
  paintWork(index, step) {
    const row = this.view.rows[index];
    const {kind, title} = data.operations[row.operation[step]];
    const [start, end] = [this.x(row.start[step]), this.x(row.end[step])];
    const gap = end - start > 4 ? 1 : 0;
    this.box(row.pipe, start, end - gap, this.y(index) + 2, WORK_HEIGHT, kind === 'work' ? 1 : 0.7);
    this.label(title, 'on-pipe', Math.max(start, GUTTER), Math.min(end, this.view.width),
      this.y(index) + ROW_HEIGHT / 2);
  }

  /**
   * @param {number} index
   * @param {number} step
   */
  crossesCores(index, step) {
    const {rows} = this.view;
    return rows[rows[index].signalRow[step]].core !== rows[index].core;
  }

  /**
   * From where a flag was raised to where its wait ended.
   * @param {number} index
   * @param {number} step
   */
  paintArrow(index, step) {
    const {pen} = this;
    const row = this.view.rows[index];
    const from = row.signalRow[step];
    const [x0, x1] = [this.x(row.signalAt[step]), this.x(row.start[step])];
    const [y0, y1] = [this.y(from) + ROW_HEIGHT / 2, this.y(index) + ROW_HEIGHT / 2];
    const angle = Math.atan2(y1 - y0, x1 - x0);
    pen.strokeStyle = pen.fillStyle = this.colour(this.crossesCores(index, step) ? 'cross-core' : 'arrow');
    // An arrow that held nothing up matters less.
    pen.globalAlpha = row.start[step] > row.reached[step] ? 0.85 : 0.25;
    pen.lineWidth = this.crossesCores(index, step) ? 1.5 : 1;
    pen.stroke(new Path2D(`M${x0} ${y0}L${x1} ${y1}`));
    const barbs = [-0.4, 0.4].map((turn) => `L${x1 - 7 * Math.cos(angle + turn)} ${y1 - 7 * Math.sin(angle + turn)}`);
    pen.fill(new Path2D(`M${x1} ${y1}${barbs.join('')}Z`));
    pen.fillRect(x0 - 1.5, y0 - 1.5, 3, 3);
    pen.globalAlpha = 1;
  }

  /** @param {Highlight} highlight */
  paintHighlight({row, cycles, tone}) {
    const left = Math.max(this.x(cycles.begin), -10);
    const right = Math.min(Math.max(this.x(cycles.end), this.x(cycles.begin) + 4), this.view.width + 10);
    if (right < left) return;
    this.box(tone, left, right, RULER, this.view.height, 0.09);
    this.pen.strokeStyle = this.colour(tone);
    this.pen.lineWidth = 2.5;
    this.pen.strokeRect(left, this.y(row), right - left, ROW_HEIGHT - 1);
  }

  /**
   * Names a highlighted step, on the side away from the other one if there is room.
   * @param {Highlight} highlight
   * @param {Highlight | undefined} other
   */
  paintTag({row, cycles, tone, label}, other) {
    const [begin, end] = [this.x(cycles.begin), this.x(cycles.end)];
    if (end < GUTTER || begin > this.view.width) return;
    const width = this.pen.measureText(label).width + 10;
    const [before, after] = [begin - width - 4, Math.max(end, begin + 4) + 4];
    const prefersLeft = other ? cycles.begin < other.cycles.begin : false;
    const goesLeft = before >= GUTTER && (prefersLeft || after + width > this.view.width);
    const left = clamp(goesLeft ? before : after, GUTTER, this.view.width - width);
    this.box(tone, left, left + width, this.y(row) + 1, ROW_HEIGHT - 3);
    this.label(label, 'card', left, left + width, this.y(row) + ROW_HEIGHT / 2);
  }

  /** @param {number[]} visible */
  paintAxes(visible) {
    const {view} = this;
    this.box('card', 0, GUTTER, 0, view.height);
    for (const row of visible) {
      const middle = this.y(row) + ROW_HEIGHT / 2;
      const {pipe, core} = view.rows[row];
      if (pipe === core.rows[0].pipe) this.label(core.name, 'text', 8, GUTTER, middle);
      this.label(pipe, pipe, 62, GUTTER + 8, middle);
    }
    this.box('card', 0, view.width, 0, RULER);
    this.box('line', 0, view.width, RULER - 1, 1);
    this.label('cycle', 'faint', 8, GUTTER, RULER / 2);
    for (const tick of this.ticks()) {
      this.box('line', this.x(tick), this.x(tick) + 1, 6, RULER - 6);
      const fits = this.x(tick) + this.pen.measureText(grouped(tick)).width + 4 <= view.width;
      if (fits) this.label(grouped(tick), 'faint', this.x(tick), Infinity, RULER / 2);
    }
  }
}
