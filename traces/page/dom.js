// Building blocks. Users' text reaches the page only as text nodes, never as markup.

/** @typedef {Node | string} Child */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...Child} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} className
 * @param {() => void} onClick
 * @param {...Child} children
 */
function button(className, onClick, ...children) {
  const element = make('button', className, ...children);
  element.addEventListener('click', onClick);
  return element;
}

/**
 * @param {string[]} headings
 * @param {HTMLElement[]} rows
 */
function table(headings, rows) {
  return make('table', '', make('tr', '', ...headings.map((heading) => make('th', '', heading))), ...rows);
}

/**
 * @param {string} className
 * @param {Child[]} cells
 */
function tableRow(className, cells) {
  return make('tr', className, ...cells.map((cell) => make('td', '', cell)));
}

/** @param {string} colour */
function swatch(colour) {
  const element = make('span', 'swatch');
  element.style.background = colour;
  return element;
}

/**
 * A message, with what it has between backticks set as code.
 * @param {string} text
 * @returns {Child[]}
 */
function prose(text) {
  return text.split(/`([^`]*)`/).map((part, i) => (i % 2 ? make('code', '', part) : part));
}

/** @param {number} number */
function grouped(number) {
  return Math.round(number).toLocaleString('en-US');
}

/** @param {number} number */
function hex(number) {
  return `${number < 0 ? '-' : ''}0x${Math.abs(number).toString(16)}`;
}

/** @param {string} file */
function nearPath(file) {
  return file.startsWith(data.folder) ? file.slice(data.folder.length) : file;
}

/** @param {{file: string, line: number}} place */
function shortPlace(place) {
  return `${place.file.slice(place.file.lastIndexOf('/') + 1)}:${place.line}`;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}
