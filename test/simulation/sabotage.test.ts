import { expect, test } from 'vitest';
import { ignoresRevisions, SABOTAGES } from './sabotage/cases.ts';
import { failuresOf, KNOWN_SEEDS, MOST_SEEDS } from './sabotage/search.ts';
import { simulate, TESTED_SEEDS } from './simulate.ts';

/** Runs with nothing broken, by seed. Many cases share one. */
const soundRuns = {};

test.each(SABOTAGES)('the simulation catches %s', async (name, sabotage, promise) => {
  const { value: failure } = await failuresOf(sabotage, promise, KNOWN_SEEDS[name]).next();
  expect(failure, `${MOST_SEEDS} seeds did not notice`).toBeDefined();
  if (!KNOWN_SEEDS[name]?.includes(failure.seed))
    console.warn('This test had to search for its seed. Run: npm run simulation -- --sabotage');
  // These have a test of their own with nothing broken.
  if (TESTED_SEEDS.includes(failure.seed)) return;
  soundRuns[failure.seed] ??= simulate(failure.seed);
  await expect(soundRuns[failure.seed], 'the same seed, with nothing broken').resolves.toBeDefined();
});

test('a failure gives the command that replays it, and the replay fails in the same way', async () => {
  const { seed, message } = (
    await failuresOf(ignoresRevisions, /./, KNOWN_SEEDS['a table that ignores revisions']).next()
  ).value;
  expect(message).toContain(`npm run simulation -- --seed ${seed}`);
  await expect(simulate(seed, { sabotage: ignoresRevisions })).rejects.toMatchObject({ message });
});
