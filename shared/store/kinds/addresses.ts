import * as z from 'zod';
import type { Address } from '../../rules/ids.ts';
import { RECORDS_KEPT } from '../../rules/time.ts';
import { keyed } from '../key-pattern.ts';
import { DISPENSABLE, type Kind } from '../kind.ts';
import { byTime } from '../queues.ts';
import { stored } from '../stored.ts';
import { withTodaysSpellings } from '../upgrades.ts';
import { address, chain, count, flag, instant, SOLVER } from './fields.ts';

const registration = z.object({ id: count, address, chain, solverId: z.string(), createdAt: instant });
export type Registration = z.infer<typeof registration>;

export const REGISTERED = 'registered';

/** Whose an address is. */
export const registrations: Kind<Registration, { address: Address }> = {
  key: keyed('address#{address}'),
  schema: stored(registration),
  upgrades: [withTodaysSpellings],
  list: ({ createdAt }) => byTime(REGISTERED, createdAt),
};

export const REGISTRATION_PREFIX = 'address#';

/** The same again under its solver, so that a solver's list shows an address the moment it is registered. */
export const registrationsBySolver: Kind<Registration, { solverId: string; address: Address }> = {
  key: keyed(SOLVER, `${REGISTRATION_PREFIX}{address}`),
  schema: stored(registration),
  upgrades: [withTodaysSpellings],
  whenDamaged: { failsTheRest: true },
};

const sighting = z.object({
  address,
  chain,
  orderId: z.string(),
  quotedBy: z.string().optional(),
  namedInQuote: flag,
  /** The solver whose order it filled. */
  filledFor: z.string().optional(),
  seenAt: instant,
  /** It has been registered since. The sighting stays, in case that is undone. */
  registered: flag,
});
export type Sighting = z.infer<typeof sighting>;

export const UNOWNED = 'unowned';

/** Addresses that orders, quotes or fills named, and that nobody had registered. */
export const sightings: Kind<Sighting, { address: Address }> = {
  key: keyed('unowned#{address}'),
  schema: stored(sighting),
  upgrades: [withTodaysSpellings],
  expiresAt: ({ seenAt }) => seenAt + RECORDS_KEPT,
  list: ({ seenAt }) => byTime(UNOWNED, seenAt),
  whenDamaged: DISPENSABLE,
};
