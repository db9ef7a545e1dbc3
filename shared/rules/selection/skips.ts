import type { ScopeKey } from '../ids.ts';
import { FOREVER } from '../time.ts';
import { isGivingWay } from '../unfilled/giving-way.ts';
import type { Restriction } from './restriction.ts';
import { makerReason, SKIP_REASONS, scopeReason, skipReason } from './selection.ts';

/** Selection says `paused` of a solver whose restriction is damaged. People are told the cause. */
export const SKIP_CAUSES = ['damaged', ...SKIP_REASONS] as const;

export interface Skip {
  scope: ScopeKey;
  reason: (typeof SKIP_CAUSES)[number];
  /** When it ends if nothing else happens. */
  until?: number;
}

/**
 * Where and why selection skips a solver now, in the order in which it tries the reasons. Whatever tells people that a
 * solver is held back starts here, from the restriction and the tests that selection uses.
 */
export function skipsOf(restriction: Restriction | undefined, now: number): Skip[] {
  if (!restriction) return [];
  const { scopes, givesWay = [] } = restriction;
  if (scopes.some(({ pausedUntil }) => pausedUntil === FOREVER)) return [{ scope: 'solver', reason: 'damaged' }];

  const skips: Skip[] = [];
  for (const part of scopes) {
    const { scope } = part;
    const reason = scopeReason(part, now);
    const until = reason === 'paused' ? part.pausedUntil : part.fullUntil;
    if (reason) skips.push({ scope, reason: scope === 'maker' ? 'suspended' : reason, until });
  }
  // A suspension hides that a maker is offline too, which outlasts it.
  if (makerReason({ ...restriction, scopes: [] }, now, now)) skips.push({ scope: 'maker', reason: 'offline' });
  for (const part of givesWay) {
    if (isGivingWay(part, now) && skipReason(restriction, [part.chain], now) !== 'paused')
      skips.push({ scope: part.chain, reason: 'overdue', until: part.until });
  }
  return skips.sort(
    (a, b) =>
      SKIP_CAUSES.indexOf(a.reason) - SKIP_CAUSES.indexOf(b.reason) ||
      Number(b.scope === 'solver') - Number(a.scope === 'solver') ||
      (b.until ?? 0) - (a.until ?? 0),
  );
}
