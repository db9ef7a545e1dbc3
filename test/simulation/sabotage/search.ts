import { readFileSync, writeFileSync } from 'node:fs';
import { simulate } from '../simulate.ts';
import { SABOTAGES } from './cases.ts';

export const MOST_SEEDS = 1000;

const FILE = new URL('seeds.json', import.meta.url);
/** By case, a seed on which it was last seen to be caught. */
export const KNOWN_SEEDS = JSON.parse(readFileSync(FILE, 'utf8'));

/** A seed on which a sabotage breaks this promise. The `known` one is tried first, and then each from 1 on. */
export async function findFailure(sabotage, promise, known) {
  const seeds = Array.from({ length: MOST_SEEDS }, (_, i) => i + 1);
  for (const seed of new Set([known ?? 1, ...seeds])) {
    const error = await simulate(seed, { sabotage }).then(
      () => undefined,
      (failure) => failure,
    );
    if (error && promise.test(error.message)) return { seed, message: error.message };
  }
  return undefined;
}

/** Finds a seed for each case that its known one no longer catches, and stores them. Says whether all have one. */
export async function renewSeeds() {
  const seeds = {};
  for (const [name, sabotage, promise] of SABOTAGES) {
    const { seed } = (await findFailure(sabotage, promise, KNOWN_SEEDS[name])) ?? {};
    if (!seed || seed !== KNOWN_SEEDS[name]) console.log(`${name}: ${seed ?? `${MOST_SEEDS} seeds did not notice`}`);
    seeds[name] = seed;
  }
  writeFileSync(FILE, `${JSON.stringify(seeds, null, 2)}\n`);
  return Object.values(seeds).every(Boolean);
}
