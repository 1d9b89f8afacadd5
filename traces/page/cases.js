// What went wrong in a run besides its findings, and the cases of a suite.

const VERDICTS = ['failed', 'bad-input', 'no-verdict', 'skipped', 'passed'];

/** @param {NonNullable<RunReport['stop']>} stop */
function describeStop(stop) {
  /** @type {Map<string, Set<number>>} */
  const cores = new Map();
  for (const {core, stack} of stop.positions) {
    const place = stack.length > 0 ?
      `${nearPath(stack[0].file)}:${stack[0].line}  ${stack[0].text.trim()}` : 'no known line';
    cores.set(place, (cores.get(place) || new Set()).add(core));
  }
  const places = [...cores].map(([place, here]) => `core ${[...here].join(', ')} at ${place}`);
  return [`Stopped (${stop.reason}): ${stop.message}`, ...places].join('\n');
}

/** @param {RunReport} report */
function noticesOf(report) {
  const unused = report.unused_suppressions.map(
    ({file, line, text}) => `${nearPath(file)}:${line}: nothing to suppress here: ${text}`);
  const problems = [
    report.input_error,
    report.stop ? describeStop(report.stop) : '',
    report.skipped && !data.cases ? `Skipped: ${report.skipped}` : '',
    ...report.unchecked.map((owed) => `Not checked: ${owed}`),
    report.call?.unchecked ? `Values were not checked: ${report.call.unchecked}` : '',
    ...report.failures, ...report.warnings, ...unused,
    report.advice ? `Advice: ${report.advice.sentences.join('\n')}` : ''];
  return problems.filter(Boolean).map((problem) => make('p', 'notice', ...prose(problem)));
}

/** @param {RunReport} report */
function caseEntry(report) {
  return make('div', `case ${report.verdict}`, make('b', '', report.verdict.replace('-', ' ')),
    make('div', '', make('span', 'name', report.name), ' ', make('span', 'faint', ...prose(report.summary)),
      ...noticesOf(report)));
}

/**
 * The worst first. Those that passed are folded away, unless there is nothing else.
 * @param {RunReport[]} cases
 */
function showCases(cases) {
  const entries = VERDICTS.map((verdict) => cases.filter((each) => each.verdict === verdict).map(caseEntry));
  const passed = entries.pop() || [];
  const fold = make('details', '', make('summary', '', `${grouped(passed.length)} passed`), ...passed);
  fold.toggleAttribute('open', passed.length === cases.length);
  byId('case-list').append(...entries.flat(), passed.length > 0 ? fold : '');
  byId('cases').hidden = false;
}
