import type { Chain, SegmentKey } from '../ids.ts';
import type { Ledger } from '../ledger.ts';
import { DAY } from '../time.ts';
import { MAX_OUTPUTS } from './terms.ts';

// Anyone can open an order to a chain that does not exist, and each such chain would be a scope for ever.
// A segment takes a place as a chain does.

export const MAX_CHAINS = 200;
/** The most places that one order can need: a chain for each output, and a segment. */
const MOST_FOR_AN_ORDER = MAX_OUTPUTS + 1;
/** Twice as long as an order's record is kept, so that no correction needs the scope any more. */
const IDLE_FOR = 60 * DAY;

type Listed = Chain | SegmentKey;

/** The chains and segments that a solver has a scope for. */
export interface ChainList {
  solverId: string;
  chains: readonly Listed[];
  /** Set while an order might not fit: when the first chain may have been idle for long enough to make room. */
  dueAt?: number;
}

const isCrowded = (chains: readonly Listed[]) => chains.length + MOST_FOR_AN_ORDER > MAX_CHAINS;

function withChains(ledger: Ledger, solverId: string, wanted: readonly Listed[]) {
  const list = ledger.chainList(solverId) ?? { solverId, chains: [] };
  const added = wanted.filter((chain) => !list.chains.includes(chain));
  return { list, chains: added.length > 0 ? [...list.chains, ...added] : list.chains };
}

export const hasRoomFor = (ledger: Ledger, solverId: string, wanted: readonly Listed[]): boolean =>
  withChains(ledger, solverId, wanted).chains.length <= MAX_CHAINS;

export function admitScopes(ledger: Ledger, solverId: string, wanted: readonly Listed[]): void {
  const { list, chains } = withChains(ledger, solverId, wanted);
  if (chains === list.chains) return;
  ledger.putChainList({ ...list, chains, dueAt: list.dueAt ?? (isCrowded(chains) ? ledger.now : undefined) });
}

/** What a sweep does to a crowded list: forgets its idle chains, at each sweep as many as one order could need. */
export function makeRoom(ledger: Ledger, solverId: string): void {
  const list = ledger.chainList(solverId);
  if (list?.dueAt === undefined || ledger.now < list.dueAt) return;
  const idleAt = (chain: Listed) => {
    const { lastCountedAt = 0, restart, running, pending } = ledger.peekScope(solverId, chain) ?? {};
    // An order can wait for a stalled indexer for any length of time, and will need its scope.
    if (pending) return Math.max(lastCountedAt + IDLE_FOR, ledger.now + DAY);
    return Math.max(lastCountedAt, restart?.at ?? 0, running?.endsAt ?? 0) + IDLE_FOR;
  };
  const idle = list.chains.filter((chain) => idleAt(chain) <= ledger.now).slice(0, MOST_FOR_AN_ORDER);
  for (const chain of idle) ledger.deleteScope(solverId, chain);
  const chains = list.chains.filter((chain) => !idle.includes(chain));
  const dueAt = Math.min(...chains.map(idleAt));
  ledger.putChainList({ ...list, chains, dueAt: isCrowded(chains) || dueAt <= ledger.now ? dueAt : undefined });
}
