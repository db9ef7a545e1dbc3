import type { ProbeAnswer } from '../../contract/check.ts';
import { causeInWords, Refusal } from '../../errors.ts';
import { SECOND } from '../../rules/time.ts';
import { type Attempt, type Probe, probes } from '../../store/kinds/check.ts';
import { getOne, getStored } from '../../store/read.ts';
import { newId } from '../../store/store.ts';
import type { Key } from '../../store/table.ts';
import { transact } from '../../store/transact.ts';
import { probeEmail, probeView } from '../../views/probe.ts';
import { isSuppressed } from '../access/suppressions.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context, SweepContext } from '../context.ts';

// A probe tries what a pause needs of SES and Scheduler, with the sweep's own rights, and involves no solver.

/** Far enough ahead that the request cannot reach Scheduler with a time in the past. */
const TIMER_AHEAD = 30 * SECOND;

export async function askForProbe(context: Context, email: string, operator: Operator): Promise<ProbeAnswer> {
  const probe = { id: newId(context), email, askedAt: context.clock.now() };
  await transact(context, (tx) => {
    tx.create(probes, probe);
    audit(context, tx, operator, 'check.probe', { email });
  });
  return probeView(probe, false, probe.askedAt);
}

export async function readProbe(context: Context, id: string): Promise<ProbeAnswer> {
  const probe = await getOne(context, probes, { id });
  if (!probe) throw new Refusal(404, 'id: there is no such probe. One is kept for an hour.');
  return probeView(probe, await isSuppressed(context, probe.email), context.clock.now());
}

/** Changes a probe that is still kept and `isWanted`, and says whether it did. */
const change = (context: Context, id: string, fields: Partial<Probe>, isWanted = (_: Probe) => true) =>
  transact(context, (tx) => {
    const probe = tx.get(probes, { id });
    if (!probe || !isWanted(probe)) return false;
    tx.put(probes, { ...probe, ...fields });
    return true;
  });

/** The sweep's part. A failure is the probe's result, and rings no alarm: the operator is watching. */
export async function runProbe(context: SweepContext, key: Key): Promise<void> {
  const probe = await getStored(context, probes, key);
  if (!probe) return;
  const { id, email } = probe;
  if (!(await change(context, id, { takenAt: context.clock.now() }, ({ takenAt }) => takenAt === undefined))) return;

  const attempt = (work: Promise<void>): Promise<Attempt> =>
    work.then(
      () => ({ at: context.clock.now() }),
      (error) => ({ at: context.clock.now(), error: causeInWords(error) }),
    );
  async function send(to: Probe): Promise<void> {
    if (await isSuppressed(context, email)) throw new Error('Mail to that address was stopped');
    await context.mailer.send(probeEmail(to, context.site));
  }
  const [mail, timer] = await Promise.all([
    attempt(send(probe)),
    attempt(context.timers.set({ probeId: id }, context.clock.now() + TIMER_AHEAD)),
  ]);
  await change(context, id, { mail, timer });
}

/** What its timer does. */
export async function noteProbeFired(context: Context, id: string): Promise<void> {
  await change(context, id, { firedAt: context.clock.now() });
}
