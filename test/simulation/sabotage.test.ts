import { expect, test } from 'vitest';
import { ignoresRevisions, SABOTAGES } from './sabotage/cases.ts';
import { findFailure, KNOWN_SEEDS, MOST_SEEDS } from './sabotage/search.ts';
import { simulate } from './simulate.ts';

/** Runs with nothing broken, by seed. Many cases share one. */
const soundRuns = {};

test.each(SABOTAGES)('the simulation catches %s', async (name, sabotage, promise) => {
  const failure = await findFailure(sabotage, promise, KNOWN_SEEDS[name]);
  expect(failure, `${MOST_SEEDS} seeds did not notice`).toBeDefined();
  if (failure.seed !== KNOWN_SEEDS[name])
    console.warn('This test had to search for its seed. Run: npm run simulation -- --sabotage');
  soundRuns[failure.seed] ??= simulate(failure.seed);
  await expect(soundRuns[failure.seed], 'the same seed, with nothing broken').resolves.toBeDefined();
});

test('a failure gives the command that replays it, and the replay fails in the same way', async () => {
  const { seed, message } = await findFailure(ignoresRevisions, /./, KNOWN_SEEDS['a table that ignores revisions']);
  expect(message).toContain(`npm run simulation -- --seed ${seed}`);
  await expect(simulate(seed, { sabotage: ignoresRevisions })).rejects.toMatchObject({ message });
});
