import * as z from 'zod';
import type { Chain } from '../../rules/ids.ts';
import type { ShadowSwitches } from '../../rules/operator/shadow.ts';
import { pausedWithoutEnd, type StoredRestriction } from '../../rules/selection/restriction.ts';
import type { AnnouncedBlackout } from '../../rules/selection/selection.ts';
import { DAY } from '../../rules/time.ts';
import { keyed } from '../key-pattern.ts';
import { DISPENSABLE, type Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import type { Key } from '../table.ts';
import { restrictionWithoutHeldOrders, withTodaysSpellings } from '../upgrades.ts';
import { chain, count, flag, instant, scopeKey } from './fields.ts';
import { streamRestriction } from './streams.ts';

/** The restrictions, the announced blackouts and the shadow switches share a partition, so that one query answers a selection. */
export const RESTRICTIONS = 'gates';

export const RESTRICTION_PREFIX = 'solver#';

export const storedRestrictions: Kind<StoredRestriction, { solverId: string }> = {
  key: keyed(RESTRICTIONS, `${RESTRICTION_PREFIX}{solverId}`),
  schema: stored(
    z.object({
      solverId: z.string(),
      scopes: z.array(
        z.object({
          scope: scopeKey,
          era: count,
          pausedUntil: instant.optional(),
          fullUntil: instant.optional(),
          byRule: flag,
        }),
      ),
      streams: streamRestriction.optional(),
      givesWay: z.array(z.object({ chain, from: instant, until: instant, fillsLate: flag })).optional(),
    }),
  ),
  upgrades: [restrictionWithoutHeldOrders, withTodaysSpellings],
  // It may have held a pause, so it keeps its solver out until mending makes it anew from the scopes.
  whenDamaged: { readsAs: (key) => pausedWithoutEnd(restrictedSolverOf(key)), writes: 'skip' },
};

export const restrictedSolverOf = ({ sk }: Key): string => sk.slice(RESTRICTION_PREFIX.length);

export const shadowSwitches: Kind<ShadowSwitches, object> = {
  key: keyed(RESTRICTIONS, 'shadow'),
  // Nobody can tell whose pauses bind, so nobody is blamed: shadow mode is on until it is mended.
  whenDamaged: { readsAs: () => ({ deployment: 1, solvers: [] }) },
  schema: stored(
    z.object({ deployment: count, solvers: z.array(z.object({ solverId: z.string(), switches: count })) }),
  ),
};

export const ANNOUNCEMENT_PREFIX = 'blackout#';

/** A copy of what a chain's pulse has announced. */
export const announcements: Kind<AnnouncedBlackout, { chain: Chain }> = {
  key: keyed(RESTRICTIONS, `${ANNOUNCEMENT_PREFIX}{chain}`),
  schema: stored(z.object({ chain, until: instant })),
  // A sweep deletes it when the blackout ends. It also expires, in case the chain's pulse was lost.
  expiresAt: ({ until }) => until + DAY,
  whenDamaged: DISPENSABLE,
};
