import type { Chain } from '../../shared/rules/ids.ts';
import { MINUTE } from '../../shared/rules/time.ts';

interface Due<Item> {
  item: Item;
  dueAt: number;
}

/** What the sweeps of a replay have to look at, and in which whole minute. */
export class Agenda<Item> {
  readonly #minutes = new Map<number, Due<Item>[]>();
  readonly #held = new Map<Chain, Due<Item>[]>();
  /** The last minute whose sweep has run. */
  #swept = 0;

  add(item: Item, dueAt: number): void {
    const minute = Math.max(Math.ceil(dueAt / MINUTE), this.#swept + 1);
    const due = this.#minutes.get(minute) ?? [];
    due.push({ item, dueAt });
    this.#minutes.set(minute, due);
  }

  /** Keeps an item back until its chain has been read up to `until`. */
  hold(item: Item, chain: Chain, until: number): void {
    const held = this.#held.get(chain) ?? [];
    held.push({ item, dueAt: until });
    this.#held.set(chain, held);
  }

  release(chain: Chain, indexedTo: number): void {
    const held = this.#held.get(chain) ?? [];
    this.#held.delete(chain);
    for (const { item, dueAt } of held) {
      if (dueAt <= indexedTo) this.add(item, dueAt);
      else this.hold(item, chain, dueAt);
    }
  }

  /** Runs every sweep up to and including `to`, and in each the earliest item first. It jumps over idle time. */
  sweepUntil(to: number, sweep: (item: Item, now: number) => void): void {
    const last = Math.floor(to / MINUTE);
    while (this.#swept < last && this.#minutes.size > 0) {
      const due = this.#minutes.get(++this.#swept) ?? [];
      this.#minutes.delete(this.#swept);
      for (const { item } of due.sort((a, b) => a.dueAt - b.dueAt)) sweep(item, this.#swept * MINUTE);
    }
    this.#swept = last;
  }
}
