// The steps of one pipe of one core, in order of time.

const NUMBERS_PER_STEP = 8;

class Lane {
  /** @param {string} packed see packed() in html_report.cpp */
  constructor(packed) {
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
    this.signalLane = column();
    this.signalAt = column();
    for (let i = 0, at = 0; i < this.length; ++i) {
      this.operation[i] = numbers[at++];
      this.block[i] = numbers[at++];
      this.reached[i] = (i > 0 ? this.end[i - 1] : 0) + numbers[at++];
      this.start[i] = this.reached[i] + numbers[at++];
      this.end[i] = this.start[i] + numbers[at++];
      this.done[i] = this.end[i] + numbers[at++];
      this.horizon[i] = Math.max(this.done[i], i > 0 ? this.horizon[i - 1] : 0);
      this.signalLane[i] = numbers[at++] - 1;
      this.signalAt[i] = this.start[i] - numbers[at++];
    }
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
