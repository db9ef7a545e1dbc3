import { describe, expect, test } from 'vitest';
import { addCounts, neverSeen } from './coverage.ts';
import { simulate } from './simulate.ts';

const SEEDS = 200;

describe('under every fault', () => {
  test(`${SEEDS} seeds keep the promises, and between them meet every fault and behaviour`, {
    timeout: 900_000,
  }, async () => {
    const totals = {};
    for (let seed = 1; seed <= SEEDS; seed++) addCounts(totals, await simulate(seed));
    expect(neverSeen(totals)).toEqual([]);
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
