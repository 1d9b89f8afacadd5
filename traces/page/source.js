// The source pane: the lines of a finding in their surroundings, with the fix in place.

/** @typedef {{line: number, tone: string, label: string, isCaller: boolean}} Mark */

// Around each marked line: the most with which all of them fit in the pane.
const CONTEXT_LINES = [3, 1, 0];
const FILE_NAME_HEIGHT = 32;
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
  const accesses = accessesOf(finding).filter(({access}) => access.stack.length > 0);
  for (const {access, tone} of accesses) {
    add(access.stack[0], tone, `${access.pipe} ${access.access ? access.access.kind : access.api}`, false);
  }
  for (const note of finding.notes) if (note.stack.length > 0) add(note.stack[0], 'note', 'see note', false);
  // Calls that both accesses share tell them apart no further.
  for (const {access, tone} of accesses) {
    const others = accesses.filter((other) => other.access !== access).flatMap((other) => other.access.stack);
    access.stack.forEach((frame, i) => {
      const isShared = others.some((other) => other.file === frame.file && other.line === frame.line);
      if (i > 0 && !isShared) add(frame, tone, `leads to the ${access.pipe} access`, true);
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
  return make('div', style, make('span', 'gutter', gutter),
    make('span', '', make('span', 'text', ...highlighted(text)), ...labels));
}

/**
 * @param {string} file
 * @param {Mark[]} marks
 * @param {Fix | undefined} fix
 * @param {number} context
 */
function sourceFile(file, marks, fix, context) {
  const lines = linesOf(file);
  const edits = fix ? fix.edits.filter((edit) => edit.file === file) : [];
  const view = make('div', 'file', make('div', 'file-name', nearPath(file)));
  if ([...marks, ...edits].every(({line}) => line > lines.length)) {
    view.append(make('div', 'row faint', '  The source is not at hand.'));
    return view;
  }
  const anchors = [...marks.map((mark) => mark.line), ...edits.map((edit) => edit.line)];
  /** @param {number} line */
  const isReplaced = (line) => edits.some((edit) => edit.line <= line && line <= edit.last_line);
  /** @param {number} line */
  const isShown = (line) => isReplaced(line) || anchors.some((anchor) => Math.abs(anchor - line) <= context);
  /** @param {number} line */
  const row = (line) => {
    const element = sourceRow(String(line), lines[line - 1], marks.filter((mark) => mark.line === line));
    element.classList.toggle('removed', isReplaced(line));
    return element;
  };
  /** @param {LineEdit} edit */
  const addedRows = (edit) => edit.code.map((text, i) => sourceRow('+', text, [{line: edit.line, isCaller: false,
    tone: fix?.verified ? 'inserted' : 'inserted unverified', label: fix?.verified || i > 0 ? '' : 'unverified'}]));
  for (let line = 1; line <= lines.length;) {
    if (isShown(line)) {
      view.append(...edits.filter((edit) => edit.line === line && edit.last_line < line).flatMap(addedRows), row(line),
        ...edits.filter((edit) => edit.last_line === line && edit.line <= line).flatMap(addedRows));
      ++line;
      continue;
    }
    /** @type {number[]} */
    const folded = [];
    while (line <= lines.length && !isShown(line)) folded.push(line++);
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
  for (const {file} of fix ? fix.edits : []) if (!files.has(file)) files.set(file, []);
  if (focus) {
    const mark = {line: focus.line, tone: 'note focus', label: 'here', isCaller: false};
    files.set(focus.file, [...(files.get(focus.file) || []), mark]);
  }
  const pane = byId('source');
  for (const context of CONTEXT_LINES) {
    pane.replaceChildren(...[...files].map(([file, marks]) => sourceFile(file, marks, fix, context)));
    if (files.size === 0) pane.append(make('div', 'file-name faint', 'This finding has no line in the source.'));
    const wanted = focus ? '.focus' : '.marked:is(.first, .second)';
    const marked = /** @type {HTMLElement[]} */ ([...pane.querySelectorAll(wanted)]);
    if (marked.length === 0) return;
    const last = marked[marked.length - 1];
    const [top, bottom] = [marked[0].offsetTop - FILE_NAME_HEIGHT, last.offsetTop + last.offsetHeight];
    pane.scrollTop = Math.min((top + bottom - pane.clientHeight) / 2, top);
    if (bottom - top <= pane.clientHeight) return;
  }
}
