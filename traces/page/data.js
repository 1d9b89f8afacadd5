// The data that html_report.cpp and page_timeline.cpp put into the page.

/** @typedef {{file: string, line: number, text: string}} Place */
/** @typedef {Place & {function: string}} Frame */
/** @typedef {{begin: number, end: number}} Interval */
/** @typedef {{file: string, line: number, last_line: number, code: string[]}} LineEdit */
/** @typedef {{edits: LineEdit[], verified: boolean, advice: string, lines: string[]}} Fix */
/**
 * @typedef {object} FaultAccess
 * @property {number} core
 * @property {string} pipe
 * @property {string} api
 * @property {string} detail
 * @property {Frame[]} stack innermost first
 * @property {{kind: string, buffer: string}} [access]
 * @property {Interval} [cycles]
 */
/**
 * @typedef {object} Finding
 * @property {string} code
 * @property {string} severity
 * @property {string} [hazard]
 * @property {string} [memory]
 * @property {number} count
 * @property {number} launch
 * @property {string} message
 * @property {string} help
 * @property {Interval} bytes
 * @property {FaultAccess} first
 * @property {FaultAccess} [second]
 * @property {{text: string, stack: Frame[]}[]} notes
 * @property {boolean} expected
 * @property {string[]} [cases] of a suite, that have it
 * @property {Fix} [fix]
 * @property {{headline: string, details: string[]}} [witness]
 * @property {{edits: {code: string[]}[]}} [advice]
 */
/** @typedef {{kernel: string, blocks: number, cycles: number, time_us: number, instructions: number}} Launch */
/**
 * @typedef {object} Output
 * @property {string} outcome
 * @property {boolean} passes
 * @property {{index: number[], expected: string, actual: string}[]} worst
 */
/**
 * @typedef {object} RunReport
 * @property {string} name
 * @property {string} verdict
 * @property {string} summary
 * @property {string} setting
 * @property {Launch[]} launches
 * @property {Finding[]} findings
 * @property {Output[]} outputs
 * @property {{kernel: string, steps: string[][], idle: string[][]}[]} critical_paths tables, with their headings
 * @property {string[]} failures
 * @property {string[]} warnings
 * @property {string[]} unchecked
 * @property {string} skipped
 * @property {{unchecked: string}} [call]
 * @property {string} input_error
 * @property {Place[]} unused_suppressions
 * @property {{reason: string, message: string, positions: FaultAccess[]}} [stop]
 * @property {{sentences: string[]}} [advice]
 */
/**
 * @typedef {object} Operation
 * @property {string} title
 * @property {'work' | 'issue' | 'sync'} kind
 * @property {string} sync which flag or mutex
 * @property {string} cause what its pipe waits for, if it waits
 * @property {boolean} stuck
 * @property {Place | null} place
 */
/** @typedef {Interval & {name: string, place: Place | null}} LocalBuffer */
/** @typedef {{name: string, bytes: number, buffers: LocalBuffer[]}} Memory */
/** @typedef {{pipe: string, busy: number, waits: {operation: number, cycles: number}[]}} PipeTotals */
/**
 * @typedef {object} CoreKind
 * @property {string} name empty unless the launch has both kinds
 * @property {number} cores
 * @property {number} running cycles from each core's first step to its last, summed
 * @property {PipeTotals[]} totals summed over the cores
 */
/** @typedef {{id: number, name: string, rows: {pipe: string, steps: string}[]}} Core `steps` is as Row reads it */
/**
 * @typedef {object} Recording
 * @property {number} clock_hz
 * @property {number} cycles
 * @property {number} dropped steps that were not recorded
 * @property {number} cut_at
 * @property {CoreKind[]} kinds
 * @property {Memory[]} memories
 * @property {Core[]} cores from the top down; a step names a row by its place among those of all cores
 */
/** @typedef {Place & {ran: boolean}} CoveredLine */
/**
 * @typedef {object} Extent
 * @property {string} operator
 * @property {string} chip
 * @property {{key: string, arguments: string, cases: number}[]} keys
 * @property {CoveredLine[]} sync_lines
 * @property {CoveredLine[]} branches
 */
/**
 * @typedef {object} PageData
 * @property {RunReport} report of a suite, only its verdict and its distinct findings
 * @property {RunReport[]} [cases] of a suite, without their findings; a verdict may be "skipped"
 * @property {Extent[]} [extents] of a suite
 * @property {{account: string, text: string, bytes: number[]} | null} patch with --fix
 * @property {string} folder the working folder, with a slash at its end
 * @property {{file: string, lines: string[]}[]} sources
 * @property {Operation[]} operations
 * @property {Recording[]} launches
 */

/** @type {PageData} */
const data = JSON.parse(byId('data').textContent || '');

/**
 * The accesses of a finding, each with the name of its colour.
 * @param {Finding} finding
 * @returns {{access: FaultAccess, tone: string}[]}
 */
function accessesOf(finding) {
  if (!finding.second) return [{access: finding.first, tone: 'second'}];
  return [{access: finding.first, tone: 'first'}, {access: finding.second, tone: 'second'}];
}

/** @param {string} file */
function linesOf(file) {
  return data.sources.find((source) => source.file === file)?.lines || [];
}
