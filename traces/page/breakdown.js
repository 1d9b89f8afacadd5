// Where each pipe's time went.

const WAIT_COLOURS = ['#e2b33c', '#e88d4a', '#c9a877', '#d9747a', '#b5b04a'];
const SMALLEST_SHARE = 0.0005;
const LONGEST_WAITS_SHOWN = 5;

/** @typedef {{label: string, cycles: number, colour: string}} Share */

/**
 * @param {Recording} recording
 * @param {number} pipe
 * @returns {Share[]} which add up to the launch on all cores
 */
function sharesOf(recording, pipe) {
  const totals = recording.totals[pipe];
  /** @type {Map<string, number>} */
  const byCause = new Map();
  for (const {operation, cycles} of totals.waits) {
    const cause = data.operations[operation].cause;
    byCause.set(cause, (byCause.get(cause) || 0) + cycles);
  }
  const waits = [...byCause].sort((a, b) => b[1] - a[1]).map(([cause, cycles], i) => (
    {label: `waiting: ${cause}`, cycles, colour: WAIT_COLOURS[i % WAIT_COLOURS.length]}));
  const waited = waits.reduce((sum, wait) => sum + wait.cycles, 0);
  return [
    {label: 'busy', cycles: totals.busy, colour: `var(--${data.pipes[pipe]})`},
    ...waits,
    {label: 'starved', cycles: recording.running - totals.busy - waited, colour: 'var(--starved)'},
    {label: 'launch, or core done', cycles: coreCycles(recording) - recording.running, colour: 'var(--page)'},
  ].filter((share) => share.cycles >= coreCycles(recording) * SMALLEST_SHARE);
}

/** @param {Recording} recording */
function coreCycles(recording) {
  return recording.cycles * recording.rows.length / data.pipes.length;
}

/**
 * @param {Recording} recording
 * @param {number} cycles summed over the cores
 */
function percentOf(recording, cycles) {
  return `${(100 * cycles / coreCycles(recording)).toFixed(1)}%`;
}

/** @param {Recording} recording */
function longestWaits(recording) {
  /** @type {Map<string, {cells: string[], cycles: number}>} */
  const byLine = new Map();
  recording.totals.forEach((totals, pipe) => {
    for (const {operation, cycles} of totals.waits) {
      const {title, cause, place} = data.operations[operation];
      const cells = [data.pipes[pipe], cause, place ? `${title}, ${shortPlace(place)}` : title];
      const wait = byLine.get(cells.join()) || {cells, cycles: 0};
      byLine.set(cells.join(), {cells, cycles: wait.cycles + cycles});
    }
  });
  const rows = [...byLine.values()].sort((a, b) => b.cycles - a.cycles).slice(0, LONGEST_WAITS_SHOWN).map(
    ({cells, cycles}) => tableRow('', [percentOf(recording, cycles), ...cells]));
  return rows.length > 0 ? table(['Longest waits', 'Pipe', 'For', 'At'], rows) : '';
}

/** @param {Recording} recording */
function showBreakdown(recording) {
  const pipes = data.pipes.map((name, pipe) => {
    const bar = make('div', 'stack');
    const legend = make('div', 'shares');
    for (const {label, cycles, colour} of sharesOf(recording, pipe)) {
      const part = make('div', '');
      part.title = `${label} ${percentOf(recording, cycles)}`;
      Object.assign(part.style, {flex: `${cycles} 0 0`, background: colour});
      bar.append(part);
      legend.append(make('span', '', swatch(colour), `${label} `, make('b', '', percentOf(recording, cycles))));
    }
    return make('div', 'pipe-time', make('b', '', name), bar, legend);
  });
  byId('breakdown').replaceChildren(...pipes, longestWaits(recording));
}

/** @param {Launch | undefined} launch */
function showCriticalPath(launch) {
  const path = data.report.critical_paths.find(({kernel}) => launch && kernel === launch.kernel);
  byId('path').hidden = !path;
  if (!path) return;
  /** @param {string[][]} rows */
  const tableOf = ([headings, ...rows]) => table(headings, rows.map((cells) => tableRow('', cells)));
  byId('path-steps').replaceChildren(tableOf(path.steps));
  byId('path-idle').replaceChildren(tableOf(path.idle));
}
