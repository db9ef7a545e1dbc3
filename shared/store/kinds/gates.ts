import * as z from 'zod';
import type { Gate } from '../../rules/gate.ts';
import type { ShadowSwitches } from '../../rules/shadow.ts';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { count, instant, scopeKey } from './fields.ts';

/** The gates and the shadow switches share a partition, so that one query answers a selection. */
export const GATE_PARTITION = 'gates';
export const SHADOW_KEY = { pk: GATE_PARTITION, sk: 'shadow' };

export const gates: Kind<Gate, { solverId: string }> = {
  key: ({ solverId }) => ({ pk: GATE_PARTITION, sk: `solver#${solverId}` }),
  schema: stored(
    z.object({
      solverId: z.string(),
      scopes: z.array(
        z.object({ scope: scopeKey, era: count, pausedUntil: instant.optional(), fullUntil: instant.optional() }),
      ),
      streams: z.object({ hadStream: z.boolean(), liveUntil: instant, tampered: z.boolean() }).optional(),
    }),
  ),
};

export const shadowSwitches: Kind<ShadowSwitches, object> = {
  key: () => SHADOW_KEY,
  schema: stored(
    z.object({ deployment: count, solvers: z.array(z.object({ solverId: z.string(), switches: count })) }),
  ),
};
