import { decide, type Ledger } from '../../rules/ledger.ts';
import { quietly } from '../../rules/scopes/scope.ts';
import { heldOrdersDueTo } from '../../rules/unfilled/blackout.ts';
import { groupsOf, newestOf, type SilentState, withSilence } from '../../rules/unfilled/silence.ts';
import type { Tx } from '../../store/draft.ts';
import { ordersOf } from '../../store/kinds/orders.ts';
import { storedRestrictions } from '../../store/kinds/restrictions.ts';
import { blackoutQueueOf, instantOf, QUEUES } from '../../store/queues.ts';
import type { Item } from '../../store/table.ts';

/**
 * Takes a removed order out of its solver's overdue and held counts, where it would make the solver give way for ever.
 * Its data cannot be trusted, but its places in the indexes say whose it was, when it was opened and what it awaited.
 */
export function stopAwaiting(ledger: Ledger, tx: Tx, { listKey = '', listSort = '', sparseKey = '' }: Item): void {
  const [solverId, at] = [listKey.slice(ordersOf('').length), instantOf(listSort)];
  const awaitedJudgement = QUEUES.judge.includes(sparseKey);
  if (!awaitedJudgement && !sparseKey.startsWith('held#')) return;

  for (const { chain } of tx.get(storedRestrictions, { solverId })?.overdue ?? []) {
    // An order that a fill has passed is held for one more wait, in the queue for judgement.
    const wasHeld =
      sparseKey === blackoutQueueOf(chain) || (awaitedJudgement && at <= heldOrdersDueTo(ledger.pulse(chain), tx.now));
    const holder = (state: SilentState) =>
      groupsOf(ledger.scope(solverId, chain)).find(
        (group) => group.state === state && group.oldest.at <= at && at <= newestOf(group).at,
      );
    const group = (wasHeld && holder('held')) || holder('overdue');
    if (!group) continue;
    decide(ledger, solverId, chain, (scope, moment) =>
      quietly(withSilence(scope, group.oldest, { from: group.state, to: undefined }, undefined, moment)),
    );
  }
}
