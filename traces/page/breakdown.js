// Where each pipe's time went.

const WAIT_COLOURS = ['#e2b33c', '#e88d4a', '#c9a877', '#d9747a', '#b5b04a'];
const SMALLEST_SHARE = 0.0005;
const LONGEST_WAITS_SHOWN = 5;

/** @typedef {{label: string, cycles: number, colour: string}} Share */

/**
 * @param {PipeTotals} totals
 * @param {CoreKind} kind
 * @param {number} whole the launch's cycles on all cores of that kind
 * @returns {Share[]} which add up to that
 */
function sharesOf(totals, kind, whole) {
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
    {label: 'busy', cycles: totals.busy, colour: `var(--${totals.pipe})`},
    ...waits,
    {label: 'starved', cycles: kind.running - totals.busy - waited, colour: 'var(--starved)'},
    {label: 'launch, or core done', cycles: whole - kind.running, colour: 'var(--page)'},
  ].filter((share) => share.cycles >= whole * SMALLEST_SHARE);
}

/** @param {Recording} recording */
function pipesOf(recording) {
  return recording.kinds.flatMap((kind) => kind.totals.map(
    (totals) => ({name: `${kind.name} ${totals.pipe}`.trim(), totals, kind, whole: recording.cycles * kind.cores})));
}

/** @param {number} share */
function percent(share) {
  return `${(100 * share).toFixed(1)}%`;
}

/** @param {Recording} recording */
function longestWaits(recording) {
  /** @type {Map<string, {cells: string[], share: number}>} */
  const byLine = new Map();
  for (const {name, totals, whole} of pipesOf(recording)) {
    for (const {operation, cycles} of totals.waits) {
      const {title, cause, place} = data.operations[operation];
      const cells = [name, cause, place ? `${title}, ${shortPlace(place)}` : title];
      byLine.set(cells.join(), {cells, share: (byLine.get(cells.join())?.share || 0) + cycles / whole});
    }
  }
  const rows = [...byLine.values()].sort((a, b) => b.share - a.share).slice(0, LONGEST_WAITS_SHOWN).map(
    ({cells, share}) => tableRow('', [percent(share), ...cells]));
  return rows.length > 0 ? table(['Longest waits', 'Pipe', 'For', 'At'], rows) : '';
}

/** @param {Recording} recording */
function showBreakdown(recording) {
  const pipes = pipesOf(recording).map(({name, totals, kind, whole}) => {
    const bar = make('div', 'stack');
    const legend = make('div', 'shares');
    for (const {label, cycles, colour} of sharesOf(totals, kind, whole)) {
      const part = make('div', '');
      part.title = `${label} ${percent(cycles / whole)}`;
      Object.assign(part.style, {flex: `${cycles} 0 0`, background: colour});
      bar.append(part);
      legend.append(make('span', '', swatch(colour), `${label} `, make('b', '', percent(cycles / whole))));
    }
    return make('div', 'pipe-time', make('b', '', name), bar, legend);
  });
  byId('breakdown').classList.toggle('mixed', recording.kinds.length > 1);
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
