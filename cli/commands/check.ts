import { setTimeout as sleep } from 'node:timers/promises';
import { FillwatchError } from '../../shared/client/error.ts';
import type { CheckAnswer, Finding, ProbeAnswer } from '../../shared/contract/check.ts';
import { parse } from '../../shared/contract/parse.ts';
import { email as emailAddress } from '../../shared/contract/scalars.ts';
import { SECOND } from '../../shared/rules/time.ts';
import { failed } from '../../shared/views/findings.ts';
import { PROBE_PATIENCE } from '../../shared/views/probe.ts';
import { admin, connect, path, type Remote } from '../remote/service.ts';
import { remark, show } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';
import { table } from '../terminal/tables.ts';

/** The service gives up on each of its two waits first, unless its clock stands still. */
const LONGEST_WAIT = 2 * PROBE_PATIENCE + 30 * SECOND;

export async function check(options: Remote & { email?: string }): Promise<void> {
  const email = parse(emailAddress.optional(), options.email, '--email');
  // First, so that a new deployment has had a sweep by the time that the rest is checked.
  const probed = email ? await unlessBroken(probe(options, email), 'portal') : [];
  const [found, ofVenue] = await Promise.all([
    unlessBroken(
      admin<CheckAnswer>(options, 'GET', '/check').then(({ checks }) => checks),
      'portal',
    ),
    unlessBroken(tryVenueRoutes(options), 'venue'),
  ]);
  const checks = [...found, ...ofVenue, ...probed];
  show(options, { checks }, () =>
    table(checks, { State: (row) => row.state, Check: (row) => row.name, Finding: (row) => row.message }),
  );
  if (checks.some(({ state }) => state === 'failed')) process.exitCode = 1;
}

/** On AWS another function serves them, with rights of its own. */
async function tryVenueRoutes(options: Remote): Promise<Finding[]> {
  const connection = connect(options, 'operator');
  await Promise.all([
    connection.call('GET', '/api/v1/restrictions'),
    connection.call('GET', '/api/v1/solvers', { query: { limit: 1 } }),
  ]);
  return [];
}

/** A function that cannot use its table cannot even look up the key, so it has no findings of its own to give. */
const unlessBroken = (findings: Promise<Finding[]>, lambda: 'portal' | 'venue'): Promise<Finding[]> =>
  findings.catch((error) => {
    if (!(error instanceof FillwatchError && (error.status ?? 0) >= 500)) throw error;
    const remedy = `Check that the table exists, and the ${lambda} function's rights and log.`;
    return [
      { name: 'table', ...failed('Service failing', `The ${lambda} function fails. ${remedy} ${error.message}`) },
    ];
  });

function probe(options: Remote, email: string): Promise<Finding[]> {
  return withProgress(async (progress) => {
    const { id } = await admin<ProbeAnswer>(options, 'POST', '/check/probes', { body: { email } });
    remark(`The next sweep emails ${email} and sets a timer. This usually takes two or three minutes.`);
    const startedAt = performance.now();
    for (let waited = 0; ; waited = performance.now() - startedAt) {
      const { waitsFor, checks } = await admin<ProbeAnswer>(options, 'GET', path`/check/probes/${id}`);
      if (!waitsFor) return checks;
      if (waited > LONGEST_WAIT) {
        const message = `The ${waitsFor} has not run, and the service's clock seems to stand still. Move it, if it is manual.`;
        return [...checks, { name: waitsFor, ...failed('No answer', message) }];
      }
      progress.at(`Seconds spent waiting, now for the ${waitsFor}`, Math.round(waited / SECOND));
      await sleep(SECOND);
    }
  });
}
