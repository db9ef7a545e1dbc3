import { describe, expect, test } from 'vitest';
import { simulate } from './simulate.ts';

/** `npm run simulation` runs more, and requires that between them they meet every fault and behaviour. */
const SEEDS = Array.from({ length: 12 }, (_, i) => i + 1);

describe('under every fault', () => {
  test.each(SEEDS)('seed %i keeps the promises', async (seed) => {
    await expect(simulate(seed)).resolves.toHaveProperty('fact recorded');
  });

  test('a seed replays step for step, and another seed goes otherwise', async () => {
    const traceOf = async (seed) => {
      const lines = [];
      await simulate(seed, { trace: (line) => lines.push(line) });
      return lines;
    };
    const first = await traceOf(7);
    expect(first.length).toBeGreaterThan(500);
    expect(await traceOf(8)).not.toEqual(first);
    expect(await traceOf(7)).toEqual(first);
  });

  test('tracing a seed does not change what happens in it', async () => {
    expect(await simulate(9, { trace() {} })).toEqual(await simulate(9));
  });
});
