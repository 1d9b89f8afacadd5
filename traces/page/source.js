// The source pane: the lines of a finding in their surroundings, with the fix in place.

/** @typedef {{line: number, tone: string, label: string, isCaller: boolean}} Mark */

const CONTEXT_LINES = 3;
const TOKEN_CLASSES = ['comment', 'string', 'number', 'keyword'];
const KEYWORDS = 'auto|bool|break|case|char|class|const|constexpr|continue|default|do|double|else|enum|extern|false|' +
  'float|for|half|if|inline|int|namespace|private|public|return|sizeof|static|static_cast|struct|switch|template|' +
  'this|true|typename|u?int\\d+_t|unsigned|using|void|while|__\\w+__';
const TOKEN = new RegExp(
  [/(\/\/.*|\/\*.*?(?:\*\/|$))/.source, /("(?:\\.|[^"\\])*")/.source, /(\b\d[\w.']*)/.source,
    `(^\\s*#\\s*\\w+|\\b(?:${KEYWORDS})\\b)`].join('|'), 'g');

/**
 * @param {string} text one line of C++
 * @returns {Child[]}
 */
function highlighted(text) {
  /** @type {Child[]} */
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(TOKEN)) {
    const at = match.index || 0;
    parts.push(text.slice(end, at), make('span', TOKEN_CLASSES[match.slice(1).findIndex(Boolean)], match[0]));
    end = at + match[0].length;
  }
  return [...parts, text.slice(end)];
}

/**
 * By file, the files of the accesses themselves first.
 * @param {Finding} finding
 */
function marksOf(finding) {
  /** @type {Map<string, Mark[]>} */
  const files = new Map();
  /** @type {(frame: Frame, tone: string, label: string, isCaller: boolean) => void} */
  const add = (frame, tone, label, isCaller) => {
    files.set(frame.file, [...(files.get(frame.file) || []), {line: frame.line, tone, label, isCaller}]);
  };
  const parties = partiesOf(finding).filter(({party}) => party.stack.length > 0);
  for (const {party, tone} of parties) {
    add(party.stack[0], tone, `${party.pipe} ${party.access ? party.access.kind : party.api}`, false);
  }
  for (const note of finding.notes) if (note.stack.length > 0) add(note.stack[0], 'note', 'see note', false);
  // Calls that both parties share tell them apart no further.
  for (const {party, tone} of parties) {
    const others = parties.filter((other) => other.party !== party).flatMap((other) => other.party.stack);
    party.stack.forEach((frame, i) => {
      const isShared = others.some((other) => other.file === frame.file && other.line === frame.line);
      if (i > 0 && !isShared) add(frame, tone, `leads to the ${party.pipe} access`, true);
    });
  }
  return files;
}

/**
 * @param {string} gutter
 * @param {string} text
 * @param {Mark[]} marks
 */
function sourceRow(gutter, text, marks) {
  const mark = marks.find((candidate) => !candidate.isCaller) || marks[0];
  const style = mark ? `row ${mark.tone} ${mark.isCaller ? 'caller' : 'marked'}` : 'row';
  const labels = marks.filter((each) => each.label).map((each) => make('span', `mark ${each.tone}`, `◂ ${each.label}`));
  return make('div', style, make('span', 'gutter', gutter), make('span', '', ...highlighted(text)), ...labels);
}

/**
 * @param {string} file
 * @param {Mark[]} marks
 * @param {Finding['fix']} fix if it is in this file
 */
function sourceFile(file, marks, fix) {
  const source = data.sources.find((candidate) => candidate.file === file);
  const view = make('div', 'file', make('div', 'file-name', file));
  if (!source || !source.lines.some(Boolean)) {
    view.append(make('div', 'row faint', '  The source is not at hand.'));
    return view;
  }
  const anchors = [...marks.map((mark) => mark.line), ...(fix ? [fix.line] : [])];
  /** @param {number} line */
  const isShown = (line) => anchors.some((anchor) => Math.abs(anchor - line) <= CONTEXT_LINES);
  /** @param {number} line */
  const row = (line) => sourceRow(String(line), source.lines[line - 1], marks.filter((mark) => mark.line === line));
  for (let line = 1; line <= source.lines.length;) {
    if (isShown(line)) {
      if (fix && fix.line === line) {
        const inserted = {line, tone: 'inserted', label: '', isCaller: false};
        view.append(...fix.code.map((text) => sourceRow('+', text, [inserted])));
      }
      view.append(row(line++));
      continue;
    }
    /** @type {number[]} */
    const folded = [];
    while (line <= source.lines.length && !isShown(line)) folded.push(line++);
    const unfold = () => fold.replaceWith(...folded.map(row));
    /** @type {HTMLElement} */
    const fold = button('fold', unfold, `⋯ ${grouped(folded.length)} lines`);
    view.append(...(folded.length > 2 ? [fold] : folded.map(row)));
  }
  return view;
}

/**
 * @param {Finding} finding
 * @param {Frame} [focus] a further line to show, and to scroll to
 */
function showSource(finding, focus) {
  const files = marksOf(finding);
  const fix = finding.fix;
  if (fix && fix.file && !files.has(fix.file)) files.set(fix.file, []);
  if (focus) {
    const mark = {line: focus.line, tone: 'note focus', label: 'here', isCaller: false};
    files.set(focus.file, [...(files.get(focus.file) || []), mark]);
  }
  const pane = byId('source');
  pane.replaceChildren(
    ...[...files].map(([file, marks]) => sourceFile(file, marks, fix && fix.file === file ? fix : undefined)));
  if (files.size === 0) pane.append(make('div', 'file-name faint', 'This finding has no line in the source.'));

  const marked = /** @type {HTMLElement[]} */ ([...pane.querySelectorAll(focus ? '.focus' : '.marked:not(.note)')]);
  const tops = marked.map((element) => element.offsetTop);
  if (tops.length === 0) return;
  const centred = (tops[0] + tops[tops.length - 1] - pane.clientHeight) / 2;
  pane.scrollTop = Math.min(centred, tops[0] - 50);
}
