import type { Change } from '../rules/change.ts';
import { type Era, isEnforced } from '../rules/shadow.ts';
import type { Tx } from '../store/draft.ts';
import { type PauseRecord, pauses } from '../store/kinds/pauses.ts';
import type { Context } from './context.ts';

export const asEnded = (pause: PauseRecord, era: Era): PauseRecord => ({
  ...pause,
  released: (pause.era !== 'shadow' && !isEnforced(pause.era, era)) || undefined,
  dueAt: undefined,
});

/** Writes a change into the solver's history of pauses. An end is recorded by `finishPause`. */
export function recordInHistory(context: Context, tx: Tx, solverId: string, change: Change): void {
  if (change.type === 'paused') {
    tx.create(pauses, { ...change.pause, dueAt: tx.now });
    const replaced = change.replacedId && tx.get(pauses, { solverId, id: change.replacedId });
    if (replaced) tx.put(pauses, asEnded({ ...replaced, endsAt: tx.now }, change.era));
    tx.afterCommit(() => context.metrics.add('PausesStarted'));
  } else if (change.type === 'voided') {
    const pause = tx.get(pauses, { solverId, id: change.pauseId });
    // Absent only while it is still to be loaded. Going on lets the same load fetch the other scopes' pauses too.
    if (pause) tx.put(pauses, { ...pause, voidedAt: tx.now, dueAt: undefined });
    tx.afterCommit(() => context.metrics.add('PausesVoided'));
  }
}
