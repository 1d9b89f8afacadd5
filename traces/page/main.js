// The verdict and the outputs, and the wiring between the parts of the page.

/** @param {RunReport} report */
function showVerdict(report) {
  const verdict = report.verdict.replace('-', ' ');
  document.title = `${verdict}: ${report.name} · ascsim`;
  byId('verdict').textContent = verdict;
  byId('verdict').classList.add(report.verdict);
  byId('name').textContent = report.name || 'ascsim';
  byId('summary').textContent = `${report.summary} (${report.setting})`;
  /** @param {'blocks' | 'instructions' | 'cycles' | 'time_us'} field */
  const total = (field) => report.launches.reduce((sum, launch) => sum + launch[field], 0);
  const figures = [['launches', grouped(report.launches.length)], ['blocks', grouped(total('blocks'))],
    ['instructions', grouped(total('instructions'))], ['cycles', grouped(total('cycles'))],
    ['time', `${total('time_us').toFixed(2)} µs`]];
  byId('figures').append(
    ...figures.map(([term, value]) => make('div', '', make('dt', '', term), make('dd', '', value))));
}

/** @param {NonNullable<RunReport['stop']>} stop */
function describeStop(stop) {
  /** @type {Map<string, Set<number>>} */
  const cores = new Map();
  for (const {core, stack} of stop.positions) {
    const place = stack.length > 0 ? `${stack[0].file}:${stack[0].line}  ${stack[0].text.trim()}` : 'no known line';
    cores.set(place, (cores.get(place) || new Set()).add(core));
  }
  const places = [...cores].map(([place, here]) => `core ${[...here].join(', ')} at ${place}`);
  return [`Stopped (${stop.reason}): ${stop.message}`, ...places].join('\n');
}

/** @param {RunReport} report */
function showProblems(report) {
  const unused = report.unused_suppressions.map(
    ({file, line, text}) => `${file}:${line}: nothing to suppress here: ${text}`);
  const stop = report.stop ? describeStop(report.stop) : '';
  const problems = [report.input_error, stop, ...report.failures, ...report.warnings, ...unused];
  byId('problems').append(...problems.filter(Boolean).map((problem) => make('p', 'notice', ...prose(problem))));
  if (report.advice) byId('problems').append(make('p', 'notice', `Advice: ${report.advice.sentences.join('\n')}`));
}

/** @param {Output[]} outputs */
function showOutputs(outputs) {
  byId('outputs').hidden = outputs.length === 0;
  for (const {outcome, mismatches, worst} of outputs) {
    const rows = worst.map(
      ({index, actual, expected}) => tableRow('mono', [`[${index.join(', ')}]`, actual, expected]));
    byId('output-list').append(make('p', mismatches > 0 ? 'wrong' : '', ...prose(outcome)),
      rows.length > 0 ? table(['Index', 'Kernel', 'Expected'], rows) : '');
  }
}

/** @param {Recording | undefined} recording */
function showCut(recording) {
  const notice = byId('cut');
  notice.hidden = Boolean(recording && recording.dropped === 0);
  notice.textContent = recording ?
    `This run is too long for one page: from cycle ${grouped(recording.cut_at)} on, ${grouped(recording.dropped)} ` +
      'steps are left out of the timeline. Findings and totals cover all of it, and so do --vcd and --perfetto.' :
    `This run is too long for one page: only its first ${grouped(data.launches.length)} launches were recorded.`;
}

function showLaunchesAndFindings() {
  const timeline = new Timeline();
  const chooser = /** @type {HTMLSelectElement} */ (byId('launch'));
  data.report.launches.forEach((launch, i) => chooser.add(new Option(`${i + 1}: ${launch.kernel}`)));
  chooser.hidden = data.report.launches.length < 2;
  byId('timeline').hidden = data.report.launches.length === 0;
  byId('scroller').classList.toggle('tall', data.report.findings.length === 0);

  let loaded = -1;
  /** @type {(launch: number, finding?: Finding) => void} */
  const showLaunch = (launch, finding) => {
    const recording = data.launches[launch];
    chooser.selectedIndex = launch;
    byId('scroller').hidden = byId('analysis').hidden = !recording;
    showCut(recording);
    showCriticalPath(data.report.launches[launch]);
    if (!recording) return;
    if (launch !== loaded) timeline.load(recording);
    loaded = launch;
    if (finding) timeline.highlight(finding);
    timeline.repaint();
    showBreakdown(recording);
    showLayout(recording, finding);
  };
  chooser.addEventListener('change', () => showLaunch(chooser.selectedIndex));
  showLaunch(0);
  showFindings((finding) => showLaunch(finding.launch, finding));
}

showVerdict(data.report);
showProblems(data.report);
showOutputs(data.report.outputs);
showLaunchesAndFindings();
