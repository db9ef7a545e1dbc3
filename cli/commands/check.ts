import { setTimeout as sleep } from 'node:timers/promises';
import { FillwatchError } from '../../shared/client/error.ts';
import type { Connection } from '../../shared/client/http.ts';
import type { CheckAnswer, Finding, ProbeAnswer } from '../../shared/contract/check.ts';
import { parse } from '../../shared/contract/parse.ts';
import { email as emailAddress } from '../../shared/contract/scalars.ts';
import { SECOND } from '../../shared/rules/time.ts';
import { failed } from '../../shared/views/findings.ts';
import { PROBE_TIMEOUT } from '../../shared/views/probe.ts';
import { connect, path, type Remote } from '../remote/service.ts';
import { remark, show } from '../terminal/output.ts';
import { type ProgressLine, withProgress } from '../terminal/progress.ts';
import { table } from '../terminal/tables.ts';

/** The service gives up on each of its two waits first, unless its clock stands still. */
const LONGEST_WAIT = 2 * PROBE_TIMEOUT + 30 * SECOND;

export async function check(options: Remote & { email?: string }): Promise<void> {
  const email = parse(emailAddress.optional(), options.email, '--email');
  const service = connect(options, 'operator');
  // First, so that a new deployment has had a sweep by the time that the rest is checked.
  const probed = email ? await probe(service, email).catch(asFinding('portal', 'run the probe')) : [];
  const found = await service
    .call<CheckAnswer>('GET', '/api/v1/admin/check')
    .then(({ checks }) => checks, asFinding('portal', 'make the check'));
  const checks = [...found, ...(await tryVenueReads(service)), ...probed];
  show(options, { checks }, () =>
    table(checks, { State: (row) => row.state, Check: (row) => row.name, Finding: (row) => row.message }),
  );
  if (checks.some(({ state }) => state === 'failed')) process.exitCode = 1;
}

/** A function that cannot use its table may not even be able to look up the key, so it gives no findings of its own. */
const asFinding =
  (lambda: 'portal' | 'venue', work: string) =>
  (error: unknown): Finding[] => {
    if (!(error instanceof FillwatchError && (error.status ?? 0) >= 500)) throw error;
    const remedy = "Check that the table exists, and that function's rights and log.";
    const message = `The ${lambda} function could not ${work}. ${remedy} ${error.message}`;
    return [{ name: 'table', ...failed('Service failing', message) }];
  };

/** On AWS another function serves the venue's routes, with rights of its own. */
const tryVenueReads = (service: Connection): Promise<Finding[]> =>
  Promise.all([
    service.call('GET', '/api/v1/restrictions'),
    service.call('GET', '/api/v1/solvers', { query: { limit: 1 } }),
  ]).then(() => [], asFinding('venue', 'read'));

/** A fact about an order that is never opened belongs to no solver, shows nowhere, and expires. */
function tryReport(service: Connection, { id, askedAt }: ProbeAnswer): Promise<Finding[]> {
  const body = { events: [{ type: 'order.withdrawn', orderId: `fillwatch-check-${id}`, at: askedAt }] };
  return service
    .call('POST', '/api/v1/events', { body, repeatable: true })
    .then(() => [], asFinding('venue', 'record an event'));
}

async function probe(service: Connection, email: string): Promise<Finding[]> {
  const asked = await service.call<ProbeAnswer>('POST', '/api/v1/admin/check/probes', { body: { email } });
  remark(`The next sweep emails ${email} and sets a timer. This should take two or three minutes.`);
  const ofReport = await tryReport(service, asked);
  return [...ofReport, ...(await withProgress((progress) => waitFor(service, asked, progress)))];
}

async function waitFor(service: Connection, { id }: ProbeAnswer, progress: ProgressLine): Promise<Finding[]> {
  const startedAt = performance.now();
  for (let waited = 0; ; waited = performance.now() - startedAt) {
    const { waitsFor, checks } = await service.call<ProbeAnswer>('GET', path`/api/v1/admin/check/probes/${id}`);
    if (!waitsFor) return checks;
    if (waited > LONGEST_WAIT) {
      const message = `The ${waitsFor} has not run, and the service's clock seems to stand still. Move it, if it is manual.`;
      return [...checks, { name: waitsFor, ...failed('No answer', message) }];
    }
    progress.at(`Seconds spent waiting, now for the ${waitsFor}`, Math.round(waited / SECOND));
    await sleep(SECOND);
  }
}
