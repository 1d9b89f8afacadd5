// What the cases of each operator did not reach.

/** @param {Extent} extent */
function coverageEntry(extent) {
  const keys = extent.keys.filter((key) => key.cases === 0).map((key) => [key.key, key.arguments]);
  /** @param {CoveredLine[]} lines */
  const missed = (lines) => lines.filter((line) => !line.ran).map((line) => [shortPlace(line), line.text]);
  const parts = [
    {what: 'tiling keys', all: extent.keys.length, rows: keys},
    {what: 'sync lines', all: extent.sync_lines.length, rows: missed(extent.sync_lines)},
    {what: 'branches', all: extent.branches.length, rows: missed(extent.branches)}];
  const counts = parts.map(({what, all, rows}) => `${grouped(rows.length)} of ${grouped(all)} ${what}`);
  const tables = parts.filter(({rows}) => rows.length > 0).map(
    ({what, rows}) => table([what, ''], rows.map((cells) => tableRow('mono', cells))));
  return make('details', '', make('summary', '', `${extent.operator} on ${extent.chip}: ${counts.join(', ')}`),
    ...tables);
}

/** @param {Extent[]} extents */
function showCoverage(extents) {
  byId('coverage').hidden = extents.length === 0;
  byId('coverage-list').append(...extents.map(coverageEntry));
}
