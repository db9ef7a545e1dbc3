import { readFileSync, writeFileSync } from 'node:fs';
import { simulate } from '../simulate.ts';
import { SABOTAGES } from './cases.ts';

export const MOST_SEEDS = 1000;
/** A change to the product can spoil one seed, and seldom spoils them all. */
const SEEDS_A_CASE = 3;

const FILE = new URL('seeds.json', import.meta.url);
/** By case, the seeds on which it was last seen to be caught. */
export const KNOWN_SEEDS = JSON.parse(readFileSync(FILE, 'utf8'));

/** The seeds on which a sabotage breaks this promise. The `known` ones are tried first, and then each from 1 on. */
export async function* failuresOf(sabotage, promise, known = []) {
  const seeds = Array.from({ length: MOST_SEEDS }, (_, i) => i + 1);
  for (const seed of new Set([...known, ...seeds])) {
    const error = await simulate(seed, { sabotage }).then(
      () => undefined,
      (failure) => failure,
    );
    if (error && promise.test(error.message)) yield { seed, message: error.message };
  }
}

/** Replaces the known seeds that no longer catch their case, and stores them. Says whether every case is caught. */
export async function renewSeeds() {
  const lines = [];
  for (const [name, sabotage, promise] of SABOTAGES) {
    const seeds = [];
    for await (const { seed } of failuresOf(sabotage, promise, KNOWN_SEEDS[name])) {
      if (seeds.push(seed) === SEEDS_A_CASE) break;
    }
    console.log(`${name}: ${seeds.join(', ') || `${MOST_SEEDS} seeds did not notice`}`);
    if (seeds.length > 0) lines.push(`  ${JSON.stringify(name)}: [${seeds.join(', ')}]`);
  }
  writeFileSync(FILE, `{\n${lines.join(',\n')}\n}\n`);
  return lines.length === SABOTAGES.length;
}
