// The steps of one pipe of one core, in order of time.

const NUMBERS_PER_STEP = 8;

class Row {
  /**
   * @param {string} packed see packed() in page_timeline.cpp
   * @param {string} pipe
   * @param {Core} core
   */
  constructor(packed, pipe, core) {
    this.pipe = pipe;
    this.core = core;
    this.top = 0;  // in pixels, as the cores are now arranged
    /** @type {number[]} */
    const numbers = JSON.parse(`[${packed}]`);
    this.length = numbers.length / NUMBERS_PER_STEP;
    const column = () => new Float64Array(this.length);
    this.operation = column();
    this.block = column();
    // A step waits from `reached`, holds its pipe from `start` to `end`, and is in flight until `done`.
    this.reached = column();
    this.start = column();
    this.end = column();
    this.done = column();
    // The latest `done` so far. Unlike `done` it never falls, so it can be searched.
    this.horizon = column();
    this.signalRow = column();
    this.signalAt = column();
    // So far: the cycles that work covers, where it ends, and the cycles spent waiting with none in flight.
    this.worked = column();
    this.workedUntil = column();
    this.waited = column();
    let [worked, until, waited] = [0, 0, 0];
    for (let i = 0, at = 0; i < this.length; ++i) {
      this.operation[i] = numbers[at++];
      this.block[i] = numbers[at++];
      this.reached[i] = (i > 0 ? this.end[i - 1] : 0) + numbers[at++];
      this.start[i] = this.reached[i] + numbers[at++];
      this.end[i] = this.start[i] + numbers[at++];
      this.done[i] = this.end[i] + numbers[at++];
      this.horizon[i] = Math.max(this.done[i], i > 0 ? this.horizon[i - 1] : 0);
      this.signalRow[i] = numbers[at++] - 1;
      this.signalAt[i] = this.start[i] - numbers[at++];
      waited += Math.max(this.start[i] - Math.max(this.reached[i], until), 0);
      this.waited[i] = waited;
      if (this.isWork(i)) {
        worked += Math.max(this.done[i] - Math.max(this.start[i], until), 0);
        until = Math.max(until, this.done[i]);
      }
      this.worked[i] = worked;
      this.workedUntil[i] = until;
    }
  }

  /**
   * A sync in a pipe's queue takes none of its time.
   * @param {number} step
   */
  isWork(step) {
    return this.pipe === 'S' || data.operations[this.operation[step]].kind !== 'sync';
  }

  /**
   * How many of the cycles before `cycle` had work in flight.
   * @param {number} cycle
   */
  workBefore(cycle) {
    const last = firstAtLeast(this.start, cycle) - 1;
    return last < 0 ? 0 : this.worked[last] - Math.max(this.workedUntil[last] - cycle, 0);
  }

  /**
   * How many of them were spent only waiting.
   * @param {number} cycle
   */
  waitBefore(cycle) {
    const next = firstAtLeast(this.start, cycle);
    const since = next < this.length ? Math.max(this.reached[next], this.workedUntil[next - 1] || 0) : cycle;
    return (this.waited[next - 1] || 0) + Math.max(cycle - since, 0);
  }

  /**
   * The step at `cycle`, or one within `slack` of it, or -1. One that holds the pipe beats one that is in flight.
   * @param {number} cycle
   * @param {number} slack
   */
  stepAt(cycle, slack) {
    const holding = firstAtLeast(this.end, cycle);
    if (this.reached[holding] <= cycle) return holding;
    if (this.end[holding - 1] >= cycle - slack) return holding - 1;
    if (this.reached[holding] <= cycle + slack) return holding;
    const inFlight = firstAtLeast(this.horizon, cycle);
    return this.reached[inFlight] <= cycle ? inFlight : -1;
  }
}

/**
 * @param {Float64Array} rising
 * @param {number} value
 */
function firstAtLeast(rising, value) {
  let low = 0;
  let high = rising.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (rising[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
