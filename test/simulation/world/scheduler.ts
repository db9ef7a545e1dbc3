import { setImmediate as everythingWaits } from 'node:timers/promises';

/** Virtual time. One task runs at a time, and the next only once all that it woke is waiting again. */
export class Scheduler {
  now;
  /** Latest first. Tasks of one instant run in the order they were added. */
  #tasks = [];

  constructor(now) {
    this.now = now;
  }

  get nextAt() {
    return this.#tasks.at(-1)?.at ?? Number.POSITIVE_INFINITY;
  }

  at(instant, run) {
    const at = Math.max(this.now, Math.ceil(instant));
    this.#tasks.splice(this.#tasks.findLastIndex((task) => task.at > at) + 1, 0, { at, run });
  }

  after(delay, run) {
    this.at(this.now + delay, run);
  }

  sleep(delay) {
    return new Promise((wake) => this.after(delay, wake));
  }

  /** Runs until nothing is left to do. It rejects as soon as a task throws or rejects. */
  async run() {
    const failures = [];
    for (let task = this.#tasks.pop(); task; task = this.#tasks.pop()) {
      this.now = task.at;
      task.run()?.catch((error) => failures.push(error));
      await everythingWaits();
      if (failures.length > 0) throw failures[0];
    }
  }
}
