// The timeline's state, and how the pointer and the keys move it.

const MIN_CYCLES_IN_VIEW = 16;
const LEGEND = 'Solid: holds the pipe · pale: still in flight · yellow: waits · zoomed out, height: how busy · ' +
  'arrow: from a set to its wait, orange between cores, shown when zoomed in · ' +
  'click a step to keep its source line here';

class Timeline {
  constructor() {
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('canvas'));
    this.scroller = byId('scroller');
    this.cycles = 1;
    this.clockHz = 1;
    this.isDirty = false;
    /** @type {View} */
    this.view = {rows: [], from: 0, to: 1, scroll: 0, width: 0, height: 0, cutAt: Infinity, highlights: []};

    byId('zoom-in').addEventListener('click', () => this.zoom(0.5));
    byId('zoom-out').addEventListener('click', () => this.zoom(2));
    byId('zoom-fit').addEventListener('click', () => this.show(0, this.cycles));
    this.scroller.addEventListener('scroll', () => this.repaintSoon());
    new ResizeObserver(() => this.repaintSoon()).observe(this.scroller);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.repaintSoon());
    this.followPointer();
    this.followKeys();
  }

  /** @param {Recording} recording */
  load(recording) {
    const rows = recording.cores.flatMap((core) => core.rows.map(({steps, pipe}) => new Row(steps, pipe, core)));
    this.cycles = Math.max(recording.cycles, MIN_CYCLES_IN_VIEW);
    this.clockHz = recording.clock_hz;
    Object.assign(this.view, {rows, highlights: [], cutAt: recording.dropped > 0 ? recording.cut_at : Infinity});
    this.putTogether([]);
    byId('rows').style.height = `${rowTop(rows.length, recording.cores.length)}px`;
    byId('step').textContent = LEGEND;
    // The launch's overhead is empty, so the view starts around the steps.
    const used = rows.filter((row) => row.length > 0);
    if (used.length === 0) return this.show(0, this.cycles);
    const ends = used.map((row) => row.horizon[row.length - 1]);
    this.frame(Math.min(...used.map((row) => row.reached[0])), Math.max(...ends), 0.02);
  }

  /**
   * Marks the steps of a finding and brings them into view.
   * @param {Finding} finding
   */
  highlight(finding) {
    const {rows} = this.view;
    const highlights = accessesOf(finding).flatMap(({access, tone}) => {
      const row = rows.findIndex(({core, pipe}) => core.id === access.core && pipe === access.pipe);
      return access.cycles && row >= 0 ? [{row, cycles: access.cycles, tone, label: stepLabel(access)}] : [];
    });
    this.view.highlights = highlights;
    const shown = highlights.map(({row, cycles, label}) => `${label} (${rows[row].core.name}, ` +
      `cycles ${grouped(cycles.begin)} to ${grouped(cycles.end)})`);
    this.canvas.setAttribute('aria-label', `Timeline. ${shown.join(' and ')}`);
    const marked = highlights.map(({row}) => row).sort((a, b) => a - b);
    const cores = [...new Set(marked.map((row) => rows[row].core))];
    this.putTogether(cores);
    if (highlights.length === 0) return this.repaintSoon();
    // From the top of the first core, unless that would hide the lower step.
    const lowest = rows[marked[marked.length - 1]].top + ROW_HEIGHT - this.scroller.clientHeight;
    const top = rows[rows.findIndex(({core}) => core === cores[0])].top - rowTop(0, 0);
    this.scroller.scrollTop = clamp(lowest, top, rows[marked[0]].top - RULER);
    const bounds = highlights.flatMap(({cycles}) => [cycles.begin, cycles.end]);
    this.frame(Math.min(...bounds), Math.max(...bounds), 1);
  }

  /**
   * Moves the later cores up to just below the first, so that all fit in view.
   * @param {Core[]} together from the top down
   */
  putTogether(together) {
    const all = [...new Set(this.view.rows.map(({core}) => core))];
    const cores = all.flatMap((core) => (core === together[0] ? together : together.includes(core) ? [] : [core]));
    let above = 0;
    cores.forEach((core, place) => {
      for (const row of this.view.rows) if (row.core === core) row.top = rowTop(above++, place);
    });
  }

  /**
   * @param {number} from
   * @param {number} to
   * @param {number} margin on each side, as a share of the width
   */
  frame(from, to, margin) {
    const room = Math.max((to - from) * margin, MIN_CYCLES_IN_VIEW);
    this.show(from - room, to + room);
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  show(from, to) {
    const width = clamp(to - from, MIN_CYCLES_IN_VIEW, this.cycles);
    this.view.from = clamp(from, 0, this.cycles - width);
    this.view.to = this.view.from + width;
    byId('window').textContent = `cycles ${grouped(this.view.from)} to ${grouped(this.view.to)} ` +
      `(${(width / this.clockHz * 1e6).toFixed(2)} µs)`;
    this.repaintSoon();
  }

  /**
   * @param {number} factor
   * @param {number} pivot the cycle that stays where it is
   */
  zoom(factor, pivot = (this.view.from + this.view.to) / 2) {
    const {from, to} = this.view;
    const allowed = Math.max(factor, MIN_CYCLES_IN_VIEW / (to - from));
    this.show(pivot + (from - pivot) * allowed, pivot + (to - pivot) * allowed);
  }

  /** @param {number} pixels */
  pan(pixels) {
    const cycles = pixels * this.cyclesPerPixel();
    this.show(this.view.from + cycles, this.view.to + cycles);
  }

  cyclesPerPixel() {
    return (this.view.to - this.view.from) / (this.scroller.clientWidth - GUTTER);
  }

  /** @param {MouseEvent} event */
  cycleAt(event) {
    return this.view.from + (event.clientX - this.canvas.getBoundingClientRect().left - GUTTER) * this.cyclesPerPixel();
  }

  /** @param {MouseEvent} event */
  stepAt(event) {
    const y = event.clientY - this.canvas.getBoundingClientRect().top;
    const within = y + this.scroller.scrollTop;
    const row = this.view.rows.find(({top}) => top <= within && within < top + ROW_HEIGHT);
    if (!row || y < RULER || this.cycleAt(event) < this.view.from) return null;
    const step = row.stepAt(this.cycleAt(event), 3 * this.cyclesPerPixel());
    return step < 0 ? null : {row, step};
  }

  repaintSoon() {
    if (!this.isDirty) requestAnimationFrame(() => this.repaint());
    this.isDirty = true;
  }

  repaint() {
    this.isDirty = false;
    const {clientWidth: width, clientHeight: height, scrollTop: scroll} = this.scroller;
    if (width <= GUTTER) return;
    Object.assign(this.view, {width, height, scroll});
    this.canvas.style.height = `${height}px`;
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
    pen.scale(devicePixelRatio, devicePixelRatio);
    new Painter(pen, this.view).paint();
  }

  followPointer() {
    const {canvas} = this;
    let lastX = 0;
    canvas.addEventListener('pointerdown', (event) => {
      lastX = event.clientX;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener('pointermove', (event) => {
      const isDragging = canvas.hasPointerCapture(event.pointerId);
      if (isDragging) this.pan(lastX - event.clientX);
      lastX = event.clientX;
      showTooltip(isDragging ? null : this.stepAt(event), event);
    });
    canvas.addEventListener('pointerleave', (event) => showTooltip(null, event));
    canvas.addEventListener('click', (event) => {
      const hit = this.stepAt(event);
      byId('step').textContent = hit ? describeStep(hit).map((line) => line.textContent).join(' · ') : LEGEND;
    });
    canvas.addEventListener('dblclick', (event) => {
      const hit = this.stepAt(event);
      if (hit) this.frame(hit.row.reached[hit.step], hit.row.done[hit.step], 0.5);
    });
    canvas.addEventListener('wheel', (event) => {
      const isSideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
      if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(clamp(event.deltaY, -50, 50) / 100), this.cycleAt(event));
      else if (isSideways) this.pan(event.deltaX || event.deltaY);
      else return;
      event.preventDefault();
    }, {passive: false});
  }

  followKeys() {
    const actions = new Map([
      ['w', () => this.zoom(1 / 1.5)], ['s', () => this.zoom(1.5)],
      ['a', () => this.pan(-100)], ['d', () => this.pan(100)]]);
    document.addEventListener('keydown', (event) => {
      const action = actions.get(event.key.toLowerCase());
      if (action && !event.ctrlKey && !event.metaKey && !event.altKey) action();
    });
  }
}

/** @param {FaultAccess} access */
function stepLabel(access) {
  return [access.api || 'scalar code', ...access.stack.slice(0, 1).map((frame) => `line ${frame.line}`)].join(', ');
}

/** @param {{row: Row, step: number}} hit */
function describeStep({row, step}) {
  const {title, sync, cause, stuck, place} = data.operations[row.operation[step]];
  const waited = row.start[step] - row.reached[step];
  const span = stuck ? 'never ran' : `cycles ${grouped(row.start[step])} to ${grouped(row.done[step])}`;
  const lines = [make('p', 'headline', sync ? `${title} (${sync})` : title),
    make('p', '', `block ${row.block[step]}, ${span}`)];
  if (waited > 0) lines.push(make('p', '', `waited ${grouped(waited)} cycles: ${cause}`));
  if (place) lines.push(make('p', 'faint', `${nearPath(place.file)}:${place.line}`),
    make('p', 'mono', ...highlighted(place.text.trim())));
  return lines;
}

/**
 * @param {{row: Row, step: number} | null} hit
 * @param {MouseEvent} event
 */
function showTooltip(hit, event) {
  const tooltip = byId('tooltip');
  tooltip.hidden = !hit;
  if (!hit) return;
  tooltip.replaceChildren(...describeStep(hit));
  tooltip.style.left = '0';
  tooltip.style.left = `${clamp(event.clientX + 14, 0, innerWidth - tooltip.offsetWidth - 24)}px`;
  const below = event.clientY + 16;
  const above = event.clientY - tooltip.offsetHeight - 12;
  tooltip.style.top = `${below + tooltip.offsetHeight > innerHeight ? above : below}px`;
}
