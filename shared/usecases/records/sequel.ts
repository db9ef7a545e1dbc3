import { endPauseIfDue } from '../../rules/pauses/pause.ts';
import { type Sequel, sequelOf } from '../../rules/pauses/sequel.ts';
import { unlessDamaged } from '../../store/damage.ts';
import type { Tx } from '../../store/draft.ts';
import { type PauseRecord, pauses } from '../../store/kinds/pauses.ts';
import { scopes } from '../../store/kinds/scopes.ts';
import { transact } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { conditionsOf } from '../ledger/conditions.ts';

export function sequelIn(context: Context, tx: Tx, pause: PauseRecord): Sequel | undefined {
  const { solverId, scope: key } = pause;
  const scope = unlessDamaged(() => tx.peek(scopes, { solverId, key }));
  return scope && sequelOf(pause, endPauseIfDue(scope, conditionsOf(context, tx, solverId, key)).scope);
}

export const readSequel = (context: Context, solverId: string, id: string): Promise<Sequel | undefined> =>
  transact(context, (tx) => {
    const pause = tx.peek(pauses, { solverId, id });
    return pause && sequelIn(context, tx, pause);
  });
