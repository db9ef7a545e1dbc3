import { FORMER_SPELLINGS, respelled, respelledAddress } from '../../contract/spellings.ts';
import type { Address, Chain } from '../../rules/ids.ts';
import { pauseId, type StandingPause } from '../../rules/pauses/pause.ts';
import { restarted, type Scope } from '../../rules/scopes/scope.ts';
import type { Tx } from '../../store/draft.ts';
import type { Kind } from '../../store/kind.ts';
import { registrations, registrationsBySolver } from '../../store/kinds/addresses.ts';
import { chainProgress } from '../../store/kinds/chains.ts';
import type { UpgradeStep } from '../../store/kinds/format.ts';
import { rpcEndpoints } from '../../store/kinds/rpc-endpoints.ts';
import { scopes } from '../../store/kinds/scopes.ts';
import type { Context } from '../context.ts';
import { RESPELLED_QUEUES } from './queues.ts';
import { type Commit, stepsFor } from './step.ts';

// Moves the items whose keys hold an earlier spelling of a chain or an address.

/** It goes by the list of spellings and not by what it moves, so that it finds the same queues when it is repeated. */
export async function upgradeChains(context: Context, commit: Commit): Promise<UpgradeStep[]> {
  await commit(
    FORMER_SPELLINGS.flatMap((chain) => [
      (tx: Tx) => moveOfChain(tx, chainProgress, chain),
      (tx: Tx) => moveOfChain(tx, rpcEndpoints, chain),
    ]),
  );
  return stepsFor(context, RESPELLED_QUEUES);
}

export function moveScope(tx: Tx, solverId: string, from: Chain): void {
  const [old, key] = [tx.get(scopes, { solverId, key: from }), respelled(from)];
  if (!old) return;
  const named = (pause: StandingPause) => ({ ...pause, id: pauseId(old, pause) });
  const moved = { ...old, key, ended: old.ended.map(named), running: old.running && named(old.running) };
  const twin = tx.get(scopes, { solverId, key });
  tx.delete(scopes, old);
  tx.put(scopes, twin ? joined(twin, moved, tx.now) : moved);
}

/**
 * Makes one scope of two that were stored under different spellings of a chain. Their order numbers overlap, so their
 * counts cannot be added up. The scope with the stricter pause or trial is kept, and its counts restart now.
 */
function joined(a: Scope, b: Scope, now: number): Scope {
  const strictness = ({ running, trial, ended }: Scope) => running?.endsAt ?? trial?.startedAt ?? ended.length;
  const kept = strictness(b) > strictness(a) ? b : a;
  const pauseCount = Math.max(a.pauseCount, b.pauseCount);
  return restarted({ ...kept, pauseCount }, now);
}

/** If two solvers registered an address in different spellings, the one that used today's spelling keeps it. */
export function moveRegistration(tx: Tx, solverId: string, from: Address): void {
  const old = tx.get(registrations, { address: from });
  if (old?.solverId !== solverId) return;
  tx.delete(registrations, old);
  tx.delete(registrationsBySolver, old);
  const moved = { ...old, address: respelledAddress(from) };
  if (tx.get(registrations, moved)) return;
  tx.put(registrations, moved);
  tx.put(registrationsBySolver, moved);
}

/** Moves an item to today's spelling of its chain. If one is there already, that one is newer and is kept. */
function moveOfChain<Value extends { chain: Chain }>(tx: Tx, kind: Kind<Value, { chain: Chain }>, from: Chain): void {
  const [old, chain] = [tx.get(kind, { chain: from }), respelled(from)];
  tx.delete(kind, { chain: from });
  if (old && !tx.get(kind, { chain })) tx.put(kind, { ...old, chain });
}
