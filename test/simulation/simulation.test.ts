import { describe, expect, test } from 'vitest';
import { simulate, TESTED_SEEDS } from './simulate.ts';

describe('under every fault', () => {
  test.each(TESTED_SEEDS)('seed %i keeps the promises', async (seed) => {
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
