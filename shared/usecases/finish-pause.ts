import type { PauseRef } from '../outbound/ports.ts';
import { decide } from '../rules/ledger.ts';
import { nothingToTell } from '../rules/scopes/scope.ts';
import { pauses } from '../store/kinds/pauses.ts';
import type { Context } from './context.ts';
import { withLedger } from './ledger/ledger.ts';
import { asEnded } from './ledger/pause-history.ts';

/** What a pause's timer does: records its end and starts the trial. Early, late or repeated, it does no harm. */
export const finishPause = (context: Context, { solverId, pauseId }: PauseRef): Promise<void> =>
  withLedger(context, (ledger, tx) => {
    const pause = tx.get(pauses, { solverId, id: pauseId });
    if (pause?.dueAt === undefined || tx.now < pause.endsAt) return;
    decide(ledger, solverId, pause.scope, nothingToTell);
    tx.put(pauses, asEnded(pause, ledger.conditionsOf(solverId).era));
  });
