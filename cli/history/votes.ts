export class Votes<Question, Choice> {
  readonly #counts = new Map<Question, Map<Choice, number>>();

  add(question: Question, choice: Choice): void {
    const counts = this.#counts.get(question) ?? new Map<Choice, number>();
    this.#counts.set(question, counts.set(choice, (counts.get(choice) ?? 0) + 1));
  }

  has(question: Question): boolean {
    return this.#counts.has(question);
  }

  /** The questions on which one choice has more than half of the votes. */
  majorities(): Map<Question, Choice> {
    const decided = new Map<Question, Choice>();
    for (const [question, counts] of this.#counts) {
      const total = [...counts.values()].reduce((sum, count) => sum + count);
      for (const [choice, count] of counts) if (2 * count > total) decided.set(question, choice);
    }
    return decided;
  }
}
