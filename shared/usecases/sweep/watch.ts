import type { Chain } from '../../rules/ids.ts';
import { HOUR, MINUTE } from '../../rules/time.ts';
import { type ChainProgress, furthestRead } from '../../store/kinds/chains.ts';
import { type Watch, watches } from '../../store/kinds/venue.ts';
import { getOne } from '../../store/read.ts';
import { transact } from '../../store/transact.ts';
import { LONGEST_LAG } from '../../views/chain-state.ts';
import type { Context } from '../context.ts';
import { tellVenue } from '../ledger/notices.ts';
import {
  hashOfPolicy,
  ignoredIn,
  ignoredOf,
  isNewDeployment,
  MOST_NAMED,
  readAllAccounts,
  readLayers,
} from '../policy.ts';

// Tells the venue, once, of two things that no event announces: a chain that falls behind or catches up, and a layer of
// the policy that a deployment has made impossible.

/** For its first hour behind, a chain must catch up by this much more. A lag that hovers at the limit then makes few notices. */
const MARGIN = 2 * MINUTE;
/** Each notice is an item of the transaction. The other chains are told at the next sweep. */
const CHAINS_A_SWEEP = 50;

const NOTHING_TOLD: Watch = { behind: [] };

/** Each chain's next notice, and from when it is due unless the chain is read further. */
function nextNotices({ behind }: Watch, chains: readonly ChainProgress[], now: number) {
  const readTo = new Map<Chain, number | undefined>(chains.map(({ chain, indexedTo }) => [chain, indexedTo]));
  const falling = chains.flatMap((progress) => {
    const [{ chain, indexedTo }, lagFrom] = [progress, furthestRead(progress)];
    if (lagFrom === undefined || behind.some((told) => told.chain === chain)) return [];
    return { type: 'chain_behind' as const, chain, indexedTo, dueAt: lagFrom + LONGEST_LAG + 1 };
  });
  const caughtUp = behind.flatMap(({ chain, since }) => {
    // An operator may have stopped waiting for the chain.
    const indexedTo = readTo.get(chain);
    const mostLag = now < since + HOUR ? LONGEST_LAG - MARGIN : LONGEST_LAG;
    return now - (indexedTo ?? now) > mostLag ? [] : { type: 'chain_caught_up' as const, chain, indexedTo, dueAt: now };
  });
  return [...falling, ...caughtUp];
}

const watchChains = (context: Context, chains: readonly ChainProgress[]) =>
  transact(context, (tx) => {
    const watch = tx.get(watches, {}) ?? NOTHING_TOLD;
    const due = nextNotices(watch, chains, tx.now).filter(({ dueAt }) => dueAt <= tx.now);
    let { behind } = watch;
    for (const { dueAt: _, ...notice } of due.slice(0, CHAINS_A_SWEEP)) {
      behind = behind.filter(({ chain }) => chain !== notice.chain);
      if (notice.type === 'chain_behind') behind.push({ chain: notice.chain, since: tx.now });
      tellVenue(context, tx, notice);
    }
    if (due.length > 0) tx.put(watches, { ...watch, behind });
    return watch;
  });

async function watchDeployment(context: Context): Promise<void> {
  const [layers, solvers] = await Promise.all([readLayers(context), readAllAccounts(context)]);
  // The venue's webhook is in the same item, so the venue is told once that is mended.
  if (layers.damaged) return;
  const misfits = solvers.filter((account) => ignoredOf(layers, account).length > 0).slice(0, MOST_NAMED);
  const ignored = ignoredIn(layers, misfits);
  const deployed = { hash: hashOfPolicy(context.policy), misfits: misfits.map(({ solverId }) => solverId) };
  await transact(context, (tx) => {
    const watch = tx.get(watches, {}) ?? NOTHING_TOLD;
    if (!isNewDeployment(context, watch)) return;
    tx.put(watches, { ...watch, deployed });
    if (ignored.length === 0) return;
    tellVenue(context, tx, { type: 'policy_changed', changes: [], ignored });
    tx.afterCommit(() => {
      context.metrics.add('PolicyIgnored');
      context.log.warn("Part of the policy does not fit the deployment's, and is ignored", { ignored });
    });
  });
}

export async function watchForVenue(context: Context, chains: readonly ChainProgress[]): Promise<void> {
  if (isNewDeployment(context, await watchChains(context, chains))) await watchDeployment(context);
}

export async function nextWatchAt(context: Context, chains: readonly ChainProgress[]): Promise<number[]> {
  const watch = (await getOne(context, watches, {})) ?? NOTHING_TOLD;
  const now = context.clock.now();
  return isNewDeployment(context, watch) ? [now] : nextNotices(watch, chains, now).map(({ dueAt }) => dueAt);
}
