import { type Chain, chainOf } from '../ids.ts';
import type { Ledger } from '../ledger.ts';
import type { Era } from '../operator/shadow.ts';
import type { Scope } from '../scopes/scope.ts';
import { respelled } from '../spellings.ts';
import { MINUTE } from '../time.ts';
import { groupsOf, newestOf, type SilentOrder } from './silence.ts';

/** A fill that is recorded later than this after its date shows that the reporting is behind. */
const REPORTED_LATE = 10 * MINUTE;

type HeldOrder = Pick<SilentOrder, 'at' | 'waitEndsAt'>;

/** What a solver's overdue orders to one chain mean for selection, as far as its own scope tells. */
export interface StoredOverdue {
  chain: Chain;
  held?: { orders: number; since: number; oldest: HeldOrder; newest: HeldOrder };
  /** As in `Silence`. */
  givesWayFrom?: number;
}

export interface Overdue {
  chain: Chain;
  givesWay: boolean;
  /** When the newest of its held orders was opened, if it has any. */
  heldAt?: number;
}

/** What is known of chains, apart from any one solver. */
export type ChainSignals = Pick<Ledger, 'progress' | 'pulse'>;

export function overdueOfScope(scope: Scope): StoredOverdue | undefined {
  const chain = chainOf(scope.key);
  const { heldSince, givesWayFrom } = scope.silence ?? {};
  if (!chain || (heldSince === undefined && givesWayFrom === undefined)) return undefined;

  const groups = groupsOf(scope).filter(({ state }) => state === 'held');
  const byOpening = groups
    .flatMap((group) => [group.oldest, newestOf(group)])
    .map(({ at, waitEndsAt }) => ({ at, waitEndsAt }))
    .sort((a, b) => a.at - b.at);
  const [oldest, newest] = [byOpening[0], byOpening.at(-1)];
  const orders = groups.reduce((sum, group) => sum + group.orders, 0);
  const held = oldest && newest && heldSince !== undefined ? { orders, since: heldSince, oldest, newest } : undefined;
  return { chain, held, givesWayFrom };
}

export function overdueInForce(
  { chain, held, givesWayFrom }: StoredOverdue,
  era: Era,
  signals: ChainSignals,
): Overdue | undefined {
  const indexedTo = signals.progress(chain)?.indexedTo ?? Number.POSITIVE_INFINITY;
  const fill = signals.pulse(chain)?.latestFill;
  // Giving way tests the chain with another solver. There is no point in that if the fault is known to be the reporting's.
  const isReportingBehind = (order: HeldOrder) =>
    indexedTo < order.waitEndsAt ||
    (fill !== undefined && fill.recordedAt >= order.at && fill.recordedAt - fill.at > REPORTED_LATE);
  const forBlackout = held !== undefined && !(isReportingBehind(held.oldest) && isReportingBehind(held.newest));
  const givesWay = era !== 'shadow' && (forBlackout || (givesWayFrom !== undefined && givesWayFrom <= indexedTo));
  if (held) return { chain: respelled(chain), givesWay, heldAt: held.newest.at };
  return givesWay ? { chain: respelled(chain), givesWay } : undefined;
}
