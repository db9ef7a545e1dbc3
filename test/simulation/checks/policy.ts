import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { SECOND } from '../../../shared/rules/time.ts';

const SECTIONS = ['orders', 'pauses', 'trials', 'email', 'breaker'];

function layered(deployment, operator, key) {
  const layers = [deployment, operator, deployment.chains?.[key], operator?.chains?.[key]];
  return Object.fromEntries(SECTIONS.map((name) => [name, Object.assign({}, ...layers.map((layer) => layer?.[name]))]));
}

/** The policies that a commit may have applied to a scope. The operator's layer is read without a guard. */
export const policiesOf = ({ records, policy, scheduler }, key) =>
  records.lately('settings', 'venue', scheduler.now).map((settings) => layered(policy, settings?.policy, key));

/** Passes if the check does under one of the policies, and otherwise fails as it does under the newest. */
export function underSome([policy, ...newer], check) {
  try {
    return check(policy);
  } catch (error) {
    if (newer.length === 0) throw error;
    return underSome(newer, check);
  }
}

function termsUnder({ orders }, { exclusiveUntil, quote, originChain }) {
  const seconds = originChain.startsWith('eip155:') ? orders.evmWindowSeconds : orders.otherWindowSeconds;
  const windowEndsAt = exclusiveUntil ?? quote.issuedAt + seconds * SECOND;
  return [windowEndsAt, windowEndsAt + orders.lateFillWaitSeconds * SECOND, orders.lateIsMiss];
}

/** An order's terms follow the policy as its opening is recorded, and never change. The other checks go by them. */
export function checkTerms(world, { id, before, after: { opening, terms } }) {
  if (before?.opening) return assert.deepEqual(terms, before.terms, `The terms of ${id} have changed`);
  if (!opening || terms.exclusion) return undefined;
  const stored = [terms.windowEndsAt, terms.waitEndsAt, terms.lateIsMiss ?? false];
  const isUnder = (policy) => isDeepStrictEqual(stored, termsUnder(policy, opening));
  assert.ok(policiesOf(world, 'solver').some(isUnder), `The terms of ${id} do not follow the policy`);
  return isUnder(world.policy) || world.note("terms followed the operator's policy");
}
