import { MINUTE } from '../rules/time.ts';
import { EVIDENCE_FOR } from '../rules/unfilled/blackout.ts';
import { minuteOf, NO_MINUTES } from '../rules/unfilled/minutes.ts';
import type { Upgrade } from './kind.ts';

// What earlier releases stored, brought to today's shape as an item is read. `Kind.upgrades` lists each in its place.

type Data = Parameters<Upgrade>[0];

/** 0.2.0 knew only a chain's latest fill. No minute up to that is taken for dry. */
export const pulseWithMinutes: Upgrade = ({ latestFill, suspects, gaps, haltsAt, releasedTo, ...pulse }) => {
  const at = (latestFill as { at: number } | undefined)?.at;
  const length = EVIDENCE_FOR / MINUTE;
  const marks = Buffer.alloc(length / 8, 0xff).toString('base64');
  const filled = at === undefined ? NO_MINUTES : { first: Math.max(0, minuteOf(at) - length + 1), marks };
  return { latestFillAt: at, filled, failed: NO_MINUTES, witnesses: [], standstills: [], ...pulse };
};

/** An order's waiting was five fields. One that a blackout held is excused if it turns out to be a miss. */
export const orderWithWait: Upgrade = ({ overdueAt, blackout, heldBy, unreadable, waitOverAt, ...order }) => {
  const wait = (): Data | undefined => {
    if (waitOverAt !== undefined) return { state: unreadable ? 'unseen' : 'over', at: waitOverAt, overdueAt };
    // A refund used to be judged at once, and stays judged.
    if (heldBy && !order.refund) return { state: 'indexer', chain: heldBy, overdueAt };
    return overdueAt === undefined ? undefined : { state: 'overdue', overdueAt };
  };
  const isHeld = blackout !== undefined && (order.verdict as Data).outcome === 'pending';
  return { wait: wait(), ...(isHeld && { excusedBy: 'blackout' }), ...order };
};

/** Streaks start empty. */
export const scopeWithoutSilence: Upgrade = ({ silence, ...scope }) => scope;

export const restrictionWithoutHeldOrders: Upgrade = ({ overdue, ...restriction }) => restriction;
