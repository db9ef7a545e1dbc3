/** One line of the report. Without `met` it is a figure that has no limit. */
export const figure = (work, measured) => ({ work, measured, limit: '' });

const shown = (value) => (value >= 100 ? Math.round(value).toLocaleString('en') : String(Number(value.toPrecision(3))));

export const amount = (value, unit) => `${shown(value)} ${unit}`.trim();

export const atMost = (work, value, limit, unit, detail) => ({
  work,
  measured: amount(value, unit) + (detail ? ` (${detail})` : ''),
  limit: `≤ ${amount(limit, unit)}`,
  met: value <= limit,
});

export const exactly = (work, value, expected) => ({
  work,
  measured: amount(value, ''),
  limit: `= ${amount(expected, '')}`,
  met: value === expected,
});

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
export const median = (values) => percentile(values, 0.5);

/** Milliseconds. */
export async function timed(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** The median time of each piece of work. They take turns, so that a noisy moment hits them all alike. */
export async function sideBySide(rounds, works) {
  const times = works.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, work] of works.entries()) times[i].push(await timed(() => work(round)));
  }
  return times.map(median);
}
