import type { ScopeKey } from '../../rules/ids.ts';
import { type Presence, restrictionOfStreams } from '../../rules/makers/streams.ts';
import type { Scope } from '../../rules/scopes/scope.ts';
import { isEmpty, restrictionOfScopes, type StoredRestriction } from '../../rules/selection/restriction.ts';
import type { Pulse } from '../../rules/unfilled/pulse.ts';
import type { Tx } from '../../store/draft.ts';
import { announcements, storedRestrictions } from '../../store/kinds/restrictions.ts';

// Keeps each solver's stored restriction in step with its scopes and streams. A change is found by comparing the scope or
// presence before and after, since those are guarded. The restriction may have been read in the middle of a rival's commit.

const differ = (a: object | undefined, b: object | undefined) => JSON.stringify(a) !== JSON.stringify(b);

/** `scope` is absent if it is deleted. */
export function restrictScope(tx: Tx, before: Scope | undefined, scope: Scope | undefined): void {
  const { solverId, key } = scope ?? before ?? {};
  if (solverId === undefined || key === undefined) return;
  if (differ(partsOf(before), partsOf(scope))) changeRestriction(tx, solverId, withScope(key, scope));
}

const partsOf = (scope: Scope | undefined) => restrictionOfScopes('', scope ? [scope] : []);

/** Replaces what a restriction says of one scope. */
export const withScope =
  (key: ScopeKey, scope: Scope | undefined) =>
  ({ scopes, givesWay = [], ...restriction }: StoredRestriction): StoredRestriction => {
    const own = partsOf(scope);
    const parts = [...givesWay.filter(({ chain }) => chain !== key), ...(own.givesWay ?? [])];
    return {
      ...restriction,
      scopes: [...scopes.filter((other) => other.scope !== key), ...own.scopes],
      givesWay: parts.length > 0 ? parts : undefined,
    };
  };

export function restrictStreams(tx: Tx, before: Presence | undefined, presence: Presence): void {
  const streams = restrictionOfStreams(presence);
  if (!differ(before && restrictionOfStreams(before), streams)) return;
  changeRestriction(tx, presence.solverId, (restriction) => ({ ...restriction, streams }));
}

export function changeRestriction(
  tx: Tx,
  solverId: string,
  change: (restriction: StoredRestriction) => StoredRestriction,
): void {
  const restriction = change(tx.get(storedRestrictions, { solverId }) ?? { solverId, scopes: [] });
  if (isEmpty(restriction)) tx.delete(storedRestrictions, restriction);
  else tx.put(storedRestrictions, restriction);
}

/** Selection learns of a chain's announced blackout from the same query as of the restrictions. */
export function announce(tx: Tx, before: Pulse | undefined, { chain, announced }: Pulse): void {
  if (announced?.to === before?.announced?.to) return;
  if (announced) tx.put(announcements, { chain, until: announced.to });
  else tx.delete(announcements, { chain });
}
