import * as z from 'zod';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { alone, chain, instant, webhook } from './fields.ts';
import { policyLayer } from './policy.ts';

const settings = z.object({
  policy: policyLayer.optional(),
  webhook: webhook.optional(),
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

const watch = z.object({
  /** The chains that are behind, each since the sweep that noticed. */
  behind: z.array(z.object({ chain, since: instant })),
  /** A hash of the deployment's policy that a sweep last looked at, and the solvers whose own limits did not fit it. */
  deployed: z.object({ hash: z.string(), misfits: z.array(z.string()) }).optional(),
});
export type Watch = z.infer<typeof watch>;

/** What sweeps have told the venue, so that they tell it once. */
export const watches: Kind<Watch, object> = { key: () => alone('watch'), schema: stored(watch) };
