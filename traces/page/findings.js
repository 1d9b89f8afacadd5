// The list of findings. The chosen one opens to show its accesses, notes and fix.

const SEVERITIES = ['error', 'warning', 'note'];

/**
 * @param {Finding} finding
 * @param {Frame} frame
 * @param {string} label
 */
function frameLink(finding, frame, label) {
  const link = button('link', () => showSource(finding, frame), label);
  link.title = `${frame.file}:${frame.line}`;
  return link;
}

/** @param {string[]} cases */
function casesOf(cases) {
  return cases.length === 1 ? `in ${cases[0]}` : `in ${grouped(cases.length)} cases`;
}

/** @param {Fix} fix */
function fixDetails(fix) {
  const toPatch = button('link', () => byId('patch').scrollIntoView(), 'The whole patch and its cost');
  // The source pane draws the edits that it has a place for.
  const isDrawn = fix.edits.length > 0 && fix.edits.every(({file, line}) => line <= linesOf(file).length);
  return make('div', '', make('p', fix.verified ? 'help verified' : 'help', 'Help: ', ...prose(fix.advice)),
    ...(isDrawn ? [make('span', 'faint', 'The source shows the new lines with a +. ')] :
      fix.lines.map((line) => make('p', 'mono code', line))), fix.verified ? toPatch : '');
}

/** @param {Finding} finding */
function findingDetails(finding) {
  const details = make('div', 'details');
  if (finding.cases) {
    details.append(make('details', 'in-cases', make('summary', '', casesOf(finding.cases)),
      ...finding.cases.map((name) => make('p', 'faint', name))));
  }
  for (const {access, tone} of accessesOf(finding)) {
    const calls = access.stack.flatMap((frame, i) => [
      i > 0 ? ' ← ' : '', `${frame.function} `, frameLink(finding, frame, shortPlace(frame))]);
    const code = access.stack.slice(0, 1).map((frame) => make('p', 'mono', ...highlighted(frame.text.trim())));
    details.append(
      make('div', `access ${tone}`, make('p', '', ...prose(access.detail)), ...code, make('p', 'faint', ...calls)));
  }
  if (finding.help) details.append(make('p', 'help', 'Help: ', ...prose(finding.help)));
  if (finding.fix) details.append(fixDetails(finding.fix));
  const code = finding.advice ? finding.advice.edits.flatMap((edit) => edit.code) : [];
  details.append(...code.map((line) => make('p', 'help mono', line.trim())));
  for (const note of finding.notes) {
    const links = note.stack.slice(0, 2).flatMap(
      (frame, i) => [i > 0 ? ' ← ' : ' ', frameLink(finding, frame, shortPlace(frame))]);
    details.append(make('p', 'faint', '• ', ...prose(note.text), ...links));
  }
  if (finding.witness) {
    details.append(make('div', 'witness', make('p', '', make('b', '', 'Witness: '), ...prose(finding.witness.headline)),
      ...finding.witness.details.map((line) => make('p', 'faint', line))));
  }
  return details;
}

/** @param {Finding} finding */
function findingTags(finding) {
  const place = (finding.second || finding.first).stack.slice(0, 1).map(shortPlace);
  const tags = [finding.hazard, finding.memory, ...place, finding.count > 1 ? `${grouped(finding.count)} times` : '',
    finding.cases ? casesOf(finding.cases) : '', finding.expected ? 'expected' : ''];
  return make('span', 'tags', make('b', '', `${finding.severity} · ${finding.code}`),
    ...tags.filter(Boolean).map((tag) => make('span', 'faint', String(tag))));
}

/**
 * Closing the last finding moves the list, and the timeline may lie below the window.
 * @param {HTMLElement} entry
 */
function bringIntoView(entry) {
  const pane = /** @type {HTMLElement} */ (entry.offsetParent);
  const lowest = entry.offsetTop + entry.offsetHeight - pane.clientHeight;
  pane.scrollTop = Math.min(entry.offsetTop, Math.max(pane.scrollTop, lowest));
  const last = byId('timeline').hidden ? pane : byId('scroller');
  const hiddenBelow = Math.max(last.getBoundingClientRect().bottom - innerHeight, 0);
  scrollBy(0, Math.min(hiddenBelow, pane.getBoundingClientRect().top));
}

/**
 * Lists the findings, the most severe first, and chooses the first.
 * @param {(finding: Finding) => void} onChoose
 */
function showFindings(onChoose) {
  const ranked = [...data.report.findings].sort(
    (a, b) => Number(a.expected) - Number(b.expected) ||
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const list = byId('finding-list');
  byId('findings').hidden = ranked.length === 0;
  for (const finding of ranked) {
    const entry = make('div', `finding ${finding.severity}`);
    const choose = () => {
      for (const open of list.querySelectorAll('.details')) open.remove();
      for (const chosen of list.querySelectorAll('.chosen')) chosen.classList.remove('chosen');
      entry.classList.add('chosen');
      entry.append(findingDetails(finding));
      showSource(finding);
      onChoose(finding);
    };
    const chooseAndShow = () => {
      choose();
      bringIntoView(entry);
    };
    entry.append(
      button('', chooseAndShow, findingTags(finding), make('span', 'headline', ...prose(finding.message))));
    list.append(entry);
    if (finding === ranked[0]) choose();
  }
}
