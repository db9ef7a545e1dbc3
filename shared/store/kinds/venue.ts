import * as z from 'zod';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { alone } from './fields.ts';
import { policyLayer } from './policy.ts';

const settings = z.object({
  policy: policyLayer.optional(),
  webhook: z.object({ url: z.string(), secret: z.string() }).optional(),
});
export type VenueSettings = z.infer<typeof settings>;

/** What damaged settings read as, since every report needs them. */
export const UNREADABLE_SETTINGS: VenueSettings = {};

/** To the venue what an account is to a solver. As one item, a decision gets the webhook with the policy. */
export const venueSettings: Kind<VenueSettings, object> = {
  key: () => alone('venue'),
  schema: stored(settings),
  standIn: () => UNREADABLE_SETTINGS,
};
