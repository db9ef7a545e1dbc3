import type { ScopeKey } from '../../rules/ids.ts';
import { eraOf, NEVER_SWITCHED } from '../../rules/operator/shadow.ts';
import { withOverride } from '../../rules/policy.ts';
import type { Moment } from '../../rules/scopes/scope.ts';
import type { Tx } from '../../store/draft.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import { shadowSwitches } from '../../store/kinds/restrictions.ts';
import type { Context } from '../context.ts';

/** The policy and era that apply to one of a solver's scopes or, with no solver, to the deployment. */
export function momentOf(context: Context, tx: Tx, solverId: string | undefined, _key: ScopeKey = 'solver'): Moment {
  if (solverId === undefined) return { now: tx.now, policy: context.policy, era: 'shadow' };
  return {
    now: tx.now,
    policy: withOverride(context.policy, tx.peek(accounts, { solverId })?.policy),
    era: eraOf(tx.peek(shadowSwitches, {}) ?? NEVER_SWITCHED, solverId),
  };
}
