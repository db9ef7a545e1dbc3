import type { ScopeKey } from '../../rules/ids.ts';
import { eraOf, NEVER_SWITCHED } from '../../rules/operator/shadow.ts';
import { type Layers, policyFor } from '../../rules/policy.ts';
import type { Conditions } from '../../rules/scopes/scope.ts';
import type { Tx } from '../../store/draft.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import { shadowSwitches } from '../../store/kinds/restrictions.ts';
import { venueSettings } from '../../store/kinds/venue.ts';
import type { Context } from '../context.ts';

export const layersOf = (context: Context, tx: Tx, solverId: string | undefined): Layers => ({
  deployment: context.policy,
  operator: tx.peek(venueSettings, {})?.policy,
  solver: solverId === undefined ? undefined : tx.peek(accounts, { solverId })?.policy,
});

/** The policy and era that apply to one of a solver's scopes or, with no solver, to the deployment. */
export function conditionsOf(
  context: Context,
  tx: Tx,
  solverId: string | undefined,
  key: ScopeKey = 'solver',
): Conditions {
  const policy = policyFor(layersOf(context, tx, solverId), key);
  // While the operator's policy is damaged, pauses are not enforced, since that policy might not have made them.
  const binds = solverId !== undefined && !tx.peek(venueSettings, {})?.isDamaged;
  return {
    now: tx.now,
    policy,
    era: binds ? eraOf(tx.peek(shadowSwitches, {}) ?? NEVER_SWITCHED, solverId) : 'shadow',
  };
}
