import { chainName } from '../../contract/chain-names.ts';
import type { Chain } from '../../rules/ids.ts';
import type { StoredRestriction } from '../../rules/selection/restriction.ts';
import { SECOND } from '../../rules/time.ts';
import { heldOrdersDueTo, LONGEST_HOLD } from '../../rules/unfilled/blackout.ts';
import { takeHalts } from '../../rules/unfilled/halt.ts';
import { PULSE_PREFIX } from '../../store/kinds/pulses.ts';
import { blackoutQueueOf } from '../../store/queues.ts';
import type { Key } from '../../store/table.ts';
import { transact } from '../../store/transact.ts';
import { durationInWords, plural } from '../../views/words.ts';
import { chainsInBlackout, heldOrdersIn } from '../chains/blackouts.ts';
import { readChainSignals } from '../chains/signals.ts';
import type { Context } from '../context.ts';
import { declareHalt } from '../incidents/incidents.ts';
import { onLedger } from '../ledger/ledger.ts';
import type { Due } from './queue.ts';
import { firstDueAt } from './queue.ts';

/** Declares an incident for each halt that a chain's fills have shown. */
export const declareHalts = (context: Context, { pk }: Key): Promise<void> =>
  transact(
    context,
    onLedger(context, (ledger, tx) => {
      const chain = pk.slice(PULSE_PREFIX.length) as Chain;
      for (const { from, to, silentSolvers, isDeclared } of takeHalts(ledger, chain)) {
        const note = `${chainName(chain)} had no fill for ${durationInWords(to - from)}, while ${plural(silentSolvers, 'solver')} had overdue orders.`;
        if (isDeclared) declareHalt(context, tx, { chain, from, to, note });
        else {
          tx.afterCommit(() => {
            context.metrics.add('HaltsNotDeclared');
            context.log.warn('A halt was left to the operator', {
              chain,
              from: new Date(from),
              to: new Date(to),
              note,
            });
          });
        }
      }
    }),
  );

/** For each chain that is holding orders, those that are due. The others stay unread, however many they are. */
export async function dueInBlackouts(context: Context, restrictions: readonly StoredRestriction[]): Promise<Due[]> {
  const chains = chainsInBlackout(restrictions);
  const signals = await readChainSignals(context, chains);
  return chains.map((chain) => ({
    queue: blackoutQueueOf(chain),
    by: heldOrdersDueTo(signals.pulse(chain), context.clock.now()),
  }));
}

/** When a sweep next has anything to do for held orders. */
export async function nextReleaseAt(context: Context, restrictions: readonly StoredRestriction[]): Promise<number[]> {
  const instants = (await dueInBlackouts(context, restrictions)).map(async ({ queue, by }) => {
    const openedAt = await firstDueAt(context, [queue]);
    if (openedAt === undefined) return [];
    return openedAt <= by ? context.clock.now() : openedAt + LONGEST_HOLD;
  });
  return (await Promise.all(instants)).flat();
}

export function measureBlackoutAge(context: Context, restrictions: readonly StoredRestriction[]): void {
  const now = context.clock.now();
  const since = heldOrdersIn(restrictions).reduce((earliest, { held }) => Math.min(earliest, held.since), now);
  context.metrics.add('BlackoutAge', (now - since) / SECOND);
}
