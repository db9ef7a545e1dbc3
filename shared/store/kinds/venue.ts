import * as z from 'zod';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { chain, flag, instant, webhook } from './fields.ts';
import { policyLayer } from './policy.ts';

const settings = z.object({
  policy: policyLayer.optional(),
  webhook: webhook.optional(),
  /** Set only on the value that a damaged item reads as. It is never stored. */
  isDamaged: flag,
});
export type VenueSettings = z.infer<typeof settings>;

/** To the venue what an account is to a solver. As one item, a decision gets the webhook with the policy. */
export const venueSettings: Kind<VenueSettings, object> = {
  key: keyed('venue'),
  schema: stored(settings),
  // Every report needs it, so the deployment's policy decides meanwhile.
  whenDamaged: { readsAs: () => ({ isDamaged: true }) },
};

const watch = z.object({
  /** The chains that are behind, each since the sweep that noticed. */
  behind: z.array(z.object({ chain, since: instant })),
  /** A hash of the deployment's policy that a sweep last looked at, and the solvers whose own limits did not fit it. */
  deployed: z.object({ hash: z.string(), misfits: z.array(z.string()) }).optional(),
});
export type Watch = z.infer<typeof watch>;

/** What sweeps have told the venue, so that they tell it once. */
export const watches: Kind<Watch, object> = {
  key: keyed('watch'),
  schema: stored(watch),
  // Nothing is told until it is mended, since telling writes it.
  whenDamaged: { readsAs: () => undefined },
};
