import * as z from 'zod';
import type { ShadowSwitches } from '../../rules/operator/shadow.ts';
import type { StoredRestriction } from '../../rules/selection/restriction.ts';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import type { Key } from '../table.ts';
import { chain, count, instant, scopeKey } from './fields.ts';
import { streamRestriction } from './streams.ts';

/** The restrictions and the shadow switches share a partition, so that one query answers a selection. */
export const RESTRICTIONS = 'gates';
export const SHADOW_KEY = { pk: RESTRICTIONS, sk: 'shadow' };

const heldOrder = z.object({ at: instant, waitEndsAt: instant });
const held = z.object({ orders: count, since: instant, oldest: heldOrder, newest: heldOrder });

export const storedRestrictions: Kind<StoredRestriction, { solverId: string }> = {
  key: ({ solverId }) => ({ pk: RESTRICTIONS, sk: `solver#${solverId}` }),
  schema: stored(
    z.object({
      solverId: z.string(),
      scopes: z.array(
        z.object({ scope: scopeKey, era: count, pausedUntil: instant.optional(), fullUntil: instant.optional() }),
      ),
      streams: streamRestriction.optional(),
      overdue: z.array(z.object({ chain, held: held.optional(), givesWayFrom: instant.optional() })).optional(),
    }),
  ),
};

export const restrictedSolverOf = ({ sk }: Key): string => sk.slice(storedRestrictions.key({ solverId: '' }).sk.length);

export const shadowSwitches: Kind<ShadowSwitches, object> = {
  key: () => SHADOW_KEY,
  // Nobody can tell whose pauses bind, so nobody is blamed: shadow mode is on until it is mended.
  standIn: () => ({ deployment: 1, solvers: [] }),
  schema: stored(
    z.object({ deployment: count, solvers: z.array(z.object({ solverId: z.string(), switches: count })) }),
  ),
};
