/** Items by an instant, and within one instant in the order in which they were added. */
export class Queue<Item> {
  readonly #entries: { item: Item; at: number }[] = [];

  get isEmpty(): boolean {
    return this.#entries.length === 0;
  }

  add(item: Item, at: number): void {
    if (at >= (this.#entries.at(-1)?.at ?? at)) this.#entries.push({ item, at });
    else this.#entries.splice(this.#countUpTo(at), 0, { item, at });
  }

  takeUpTo(at: number): Item[] {
    return this.#entries.splice(0, this.#countUpTo(at)).map(({ item }) => item);
  }

  #countUpTo(at: number): number {
    let [low, high] = [0, this.#entries.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#entries[middle]?.at ?? at) <= at) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
