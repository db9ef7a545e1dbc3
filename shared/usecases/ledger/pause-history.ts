import { type Era, isEnforced } from '../../rules/operator/shadow.ts';
import type { Change } from '../../rules/scopes/change.ts';
import type { Tx } from '../../store/draft.ts';
import { type Amendment, backlogs } from '../../store/kinds/amendments.ts';
import { type PauseRecord, pauses } from '../../store/kinds/pauses.ts';
import { getStored } from '../../store/read.ts';
import { newTimedId } from '../../store/store.ts';
import type { Key } from '../../store/table.ts';
import { transact, transactAll, valuesOf } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { reviewToldPause } from './mailbox.ts';

export const asEnded = (pause: PauseRecord, era: Era): PauseRecord => ({
  ...pause,
  released: (pause.era !== 'shadow' && !isEnforced(pause.era, era)) || undefined,
  dueAt: undefined,
});

/** An amendment can be 800 bytes, and an item holds 400 KB. */
const AMENDMENTS_AN_ITEM = 400;

/** Writes an amendment into its pause's record. Repeating it changes nothing. */
function amend(tx: Tx, { solverId, pauseId: id, type, voidedBy, era }: Amendment, at: number): void {
  const pause = tx.get(pauses, { solverId, id });
  // On a task's first run the pause is not loaded yet. Returning, and not throwing, lets the task ask for the other
  // pauses too, so that one load fetches them all.
  if (!pause) return;
  const amended = {
    voided: { ...pause, voidedAt: pause.voidedAt ?? at, voidedBy, dueAt: undefined },
    replaced: asEnded({ ...pause, endsAt: at }, era),
  };
  tx.put(pauses, amended[type]);
}

/**
 * Writes one task's changes into the history of pauses. An end is recorded by `finishPause`.
 *
 * An order has 34 scopes at most, so it starts 34 pauses at most, and those are written at once. But it can void dozens
 * in each scope, and a transaction takes 100 items. So `write`, the task's last step, amends as many earlier pauses as
 * there is room for, and leaves the rest to the next sweep. No decision reads the history.
 */
export function pauseHistoryOf(context: Context, tx: Tx) {
  const amendments: Amendment[] = [];
  return {
    record(solverId: string, change: Change): void {
      const { era } = change;
      switch (change.type) {
        case 'paused':
          tx.create(pauses, { ...change.pause, dueAt: tx.now });
          if (change.replacedId) amendments.push({ solverId, pauseId: change.replacedId, type: 'replaced', era });
          tx.afterCommit(() => context.metrics.add('PausesStarted'));
          return;
        case 'voided':
          amendments.push({ solverId, pauseId: change.pauseId, type: 'voided', voidedBy: change.cause, era });
          if (change.wasRunning) reviewToldPause(tx, solverId, change.pauseId);
          tx.afterCommit(() => context.metrics.add('PausesVoided'));
          return;
        case 'ended':
        case 'trial_passed':
        case 'warning':
        case 'gives_way':
          return;
        default:
          change satisfies never;
      }
    },
    write(): void {
      if (amendments.length === 0) return;
      const room = tx.room();
      const later = amendments.splice(
        amendments.length <= room ? room : Math.max(0, room - Math.ceil(amendments.length / AMENDMENTS_AN_ITEM)),
      );
      for (const amendment of amendments) amend(tx, amendment, tx.now);
      while (later.length > 0) {
        tx.create(backlogs, {
          id: newTimedId(context, tx.now),
          at: tx.now,
          amendments: later.splice(0, AMENDMENTS_AN_ITEM),
        });
      }
    },
  };
}
export type PauseHistory = ReturnType<typeof pauseHistoryOf>;

/** Makes the amendments that a task had no room for. */
export async function workOffBacklog(context: Context, key: Key): Promise<void> {
  const backlog = await getStored(context, backlogs, key);
  if (!backlog) return;
  const tasks = backlog.amendments.map((amendment) => (tx: Tx) => amend(tx, amendment, backlog.at));
  valuesOf(await transactAll(context, tasks));
  await transact(context, (tx) => tx.delete(backlogs, backlog));
}
