/** Order numbers from the first to the last, both included. */
export type NumberRange = readonly [first: number, last: number];

/** Consecutive order numbers of a scope with no `filled` order among them. Its misses are one run. */
export interface Stretch {
  first: number;
  /** Absent on the newest stretch, which takes the orders still to come. */
  last?: number;
  misses: readonly NumberRange[];
}

/** Oldest first. Stretches too short to hold a run that pauses are forgotten, which is what keeps this small. */
export type Runs = readonly Stretch[];

const MOST_REPORTED = 100;
// Past these bounds the oldest are forgotten, which can only shorten a run.
const STRETCHES_KEPT = 32;
const SPANS_KEPT = MOST_REPORTED;

export const runsFrom = (first: number): Runs => [{ first, misses: [] }];

const holds = (stretch: Stretch, number: number) => number >= stretch.first && number <= (stretch.last ?? number);
export const missesIn = (stretch: Stretch) => stretch.misses.reduce((sum, [first, last]) => sum + last - first + 1, 0);

const before = (spans: readonly NumberRange[], number: number): NumberRange[] =>
  spans.filter(([first]) => first < number).map(([first, last]) => [first, Math.min(last, number - 1)]);
const after = (spans: readonly NumberRange[], number: number): NumberRange[] =>
  spans.filter(([, last]) => last > number).map(([first, last]) => [Math.max(first, number + 1), last]);

export function withMiss(runs: Runs, number: number): Runs {
  return runs.map((stretch) => {
    if (!holds(stretch, number)) return stretch;
    const [earlier, later] = [before(stretch.misses, number), after(stretch.misses, number)];
    const first = earlier.at(-1)?.[1] === number - 1 ? earlier.pop()?.[0] : undefined;
    const last = later[0]?.[0] === number + 1 ? later.shift()?.[1] : undefined;
    const joined: NumberRange = [first ?? number, last ?? number];
    return { ...stretch, misses: [...earlier, joined, ...later].slice(-SPANS_KEPT) };
  });
}

export function withoutMiss(runs: Runs, number: number): Runs {
  return runs.map((stretch) =>
    holds(stretch, number)
      ? { ...stretch, misses: [...before(stretch.misses, number), ...after(stretch.misses, number)] }
      : stretch,
  );
}

/** A fill cuts its stretch in two. `shortest` is the length of a run that pauses. */
export function cutAtFill(runs: Runs, number: number, shortest: number): Runs {
  const cut: Stretch[] = [];
  for (const stretch of runs) {
    const { first, last, misses } = stretch;
    if (!holds(stretch, number)) cut.push(stretch);
    else {
      cut.push({ first, last: number - 1, misses: before(misses, number) });
      cut.push({ first: number + 1, last, misses: after(misses, number) });
    }
  }
  return cut.filter(({ first, last }) => last === undefined || last - first + 1 >= shortest).slice(-STRETCHES_KEPT);
}

/** The length of the run that holds a missed order. */
export function runHolding(runs: Runs, number: number): number {
  const stretch = runs.find((candidate) => holds(candidate, number));
  return stretch ? missesIn(stretch) : 1;
}

/** The run after the last `filled` order, or its part after the order with this number. */
export function missesInARow(runs: Runs, afterNumber = 0): number {
  const newest = runs.at(-1);
  return newest ? Math.min(missesIn({ ...newest, misses: after(newest.misses, afterNumber) }), MOST_REPORTED) : 0;
}

/** The number after the last fill before a missed order. */
export const runStart = (runs: Runs, number: number): number =>
  runs.find((stretch) => holds(stretch, number))?.first ?? number;
