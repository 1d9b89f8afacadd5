// The list of findings. The chosen one opens to show its parties, notes and fix.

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

/** @param {Finding} finding */
function findingDetails(finding) {
  const details = make('div', 'details');
  for (const {party, tone} of partiesOf(finding)) {
    const calls = party.stack.flatMap((frame, i) => [
      i > 0 ? ' ← ' : '', `${frame.function} `, frameLink(finding, frame, shortPlace(frame))]);
    details.append(make('div', `party ${tone}`, make('p', '', ...prose(party.detail)), make('p', 'faint', ...calls)));
  }
  for (const note of finding.notes) {
    const links = note.stack.slice(0, 2).flatMap(
      (frame, i) => [i > 0 ? ' ← ' : ' ', frameLink(finding, frame, shortPlace(frame))]);
    details.append(make('p', 'faint', '• ', ...prose(note.text), ...links));
  }
  if (finding.witness) {
    details.append(make('div', 'witness', make('p', '', make('b', '', 'Witness: '), ...prose(finding.witness.headline)),
      ...finding.witness.details.map((line) => make('p', 'faint', line))));
  }
  if (finding.help) details.append(make('p', 'help', 'Help: ', ...prose(finding.help)));
  if (finding.fix) details.append(make('p', 'help', 'Fix: ', finding.fix.advice.replace('this', 'the green lines')));
  const code = finding.advice ? finding.advice.edits.flatMap((edit) => edit.code) : [];
  details.append(...code.map((line) => make('p', 'help mono', line.trim())));
  return details;
}

/** @param {Finding} finding */
function findingTags(finding) {
  const place = (finding.second || finding.first).stack.slice(0, 1).map(shortPlace);
  const tags = [finding.hazard, finding.memory, ...place, finding.count > 1 ? `${grouped(finding.count)} times` : ''];
  return make('span', 'tags', make('b', '', `${finding.severity} · ${finding.code}`),
    ...tags.filter(Boolean).map((tag) => make('span', 'faint', String(tag))));
}

/**
 * Lists the findings, the most severe first, and chooses the first.
 * @param {(finding: Finding) => void} onChoose
 */
function showFindings(onChoose) {
  const ranked = [...data.report.findings].sort(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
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
    entry.append(button('', choose, findingTags(finding), make('span', 'headline', ...prose(finding.message))));
    list.append(entry);
    if (finding === ranked[0]) choose();
  }
}
