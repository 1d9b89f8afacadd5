// The verdict and the outputs, and the wiring between the parts of the page.

/** @param {RunReport} report */
function showVerdict(report) {
  const verdict = report.verdict.replace('-', ' ');
  document.title = `${verdict}: ${report.name} · ascsim`;
  byId('verdict').textContent = verdict;
  byId('verdict').classList.add(report.verdict);
  byId('name').textContent = report.name || 'ascsim';
  byId('summary').textContent = report.setting ? `${report.summary} (${report.setting})` : report.summary;
  const figures = data.cases ? suiteFigures(data.cases) : runFigures(report);
  byId('figures').append(
    ...figures.map(([term, value]) => make('div', '', make('dt', '', term), make('dd', '', value))));
}

/** @param {RunReport} report */
function runFigures(report) {
  /** @param {'blocks' | 'instructions' | 'cycles' | 'time_us'} field */
  const total = (field) => report.launches.reduce((sum, launch) => sum + launch[field], 0);
  return [['launches', grouped(report.launches.length)], ['blocks', grouped(total('blocks'))],
    ['instructions', grouped(total('instructions'))], ['cycles', grouped(total('cycles'))],
    ['time', `${total('time_us').toFixed(2)} µs`]];
}

/** @param {RunReport[]} cases */
function suiteFigures(cases) {
  return VERDICTS.map(
    (verdict) => [verdict.replace('-', ' '), grouped(cases.filter((each) => each.verdict === verdict).length)]);
}

/**
 * Wrong values lead the page, and right ones end it. Of a suite, only the wrong ones are shown.
 * @param {RunReport[]} reports
 */
function showOutputs(reports) {
  const all = reports.flatMap(({name, outputs}) => outputs.map((output) => ({...output, name})));
  const wrong = all.filter((output) => !output.passes);
  const shown = data.cases ? wrong : [...wrong, ...all.filter((output) => output.passes)];
  const section = byId('outputs');
  section.hidden = shown.length === 0;
  section.parentElement?.[wrong.length > 0 ? 'prepend' : 'append'](section);
  for (const output of shown) {
    const rows = output.worst.map(
      ({index, actual, expected}) => tableRow('mono', [`[${index.join(', ')}]`, actual, expected]));
    const outcome = prose(data.cases ? `${output.name}: ${output.outcome}` : output.outcome);
    const entry = make('details', '', make('summary', output.passes ? '' : 'wrong', ...outcome),
      table(['Index', 'Kernel', 'Expected'], rows));
    entry.toggleAttribute('open', output === wrong[0]);
    byId('output-list').append(rows.length > 0 ? entry : make('p', output.passes ? '' : 'wrong', ...outcome));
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

/**
 * Above the timeline: what it marks, and what it cannot.
 * @param {Finding | undefined} finding
 */
function showChosen(finding) {
  byId('chosen').hidden = !finding;
  if (!finding) return;
  const absent = accessesOf(finding).filter(({access}) => !access.cycles).map(({access}) => make('span', 'notice',
    `${stepLabel(access)} is not on the timeline: it did not run on a core, or lies beyond the recorded steps.`));
  byId('chosen').replaceChildren(make('span', 'headline', ...prose(finding.message)), ...absent);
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
    showChosen(finding);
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
byId('problems').append(...noticesOf(data.report));
showOutputs(data.cases || [data.report]);
if (data.cases) showCases(data.cases);
showCoverage(data.extents || []);
showPatch(data.patch);
showLaunchesAndFindings();
