import * as z from 'zod';
import type { Chain } from '../../rules/ids.ts';
import { HOUR, MINUTE, RECORDS_KEPT } from '../../rules/time.ts';
import type { PastBlackout } from '../../rules/unfilled/blackout.ts';
import { afterDamage, type Pulse } from '../../rules/unfilled/pulse.ts';
import { keyed } from '../key-pattern.ts';
import { DISPENSABLE, type Kind } from '../kind.ts';
import { byTime, dueIn, QUEUES } from '../queues.ts';
import { stored } from '../stored.ts';
import type { Key } from '../table.ts';
import { blackoutsWithFirstWitness, pulseWithBoundedGrowth, pulseWithMinutes } from '../upgrades.ts';
import { chain, count, flag, instant } from './fields.ts';

/** Pulses by the hour of their latest news, so that the index is written once an hour. */
export const PULSES = 'pulses';

/** Eight minutes to the byte, so that two days take under 500 bytes. Marks always end in a 1, which tells them from padding. */
const marks = z.codec(z.base64(), z.string(), {
  decode: (text) =>
    [...Buffer.from(text, 'base64')]
      .map((byte) => byte.toString(2).padStart(8, '0'))
      .join('')
      .replace(/0{1,7}$/, ''),
  encode: (bits) =>
    Buffer.from((bits.match(/.{1,8}/g) ?? []).map((byte) => Number.parseInt(byte.padEnd(8, '0'), 2))).toString(
      'base64',
    ),
});
const minutes = z.object({ first: count, marks });

const latestNewsAt = ({ latestFillAt = 0, failed, witnesses, standstills, forgotten }: Pulse) =>
  Math.max(
    latestFillAt,
    (failed.first + failed.marks.length) * MINUTE,
    witnesses.at(-1)?.to ?? 0,
    standstills.at(-1)?.seenAt ?? 0,
    forgotten?.at(-1)?.at ?? 0,
  );

const PULSE_PREFIX = 'pulse#';
export const pulseChainOf = ({ pk }: Key) => pk.slice(PULSE_PREFIX.length) as Chain;

export const pulses: Kind<Pulse, { chain: Chain }> = {
  key: keyed(`${PULSE_PREFIX}{chain}`),
  schema: stored(
    z.object({
      chain,
      latestFillAt: instant.optional(),
      filled: minutes,
      failed: minutes,
      witnesses: z.array(z.object({ solverId: z.string(), from: instant, to: instant })),
      standstills: z.array(z.object({ headAt: instant, seenAt: instant })),
      forgotten: z.array(z.object({ from: instant, to: instant, at: instant })).optional(),
      grown: z.object({ from: instant, to: instant, at: instant }).optional(),
      announced: z.object({ from: instant, to: instant }).optional(),
      dueAt: instant.optional(),
    }),
  ),
  upgrades: [pulseWithMinutes, pulseWithBoundedGrowth],
  // Anyone can make up a chain. One that is quiet for this long has no order left that its pulse could matter to.
  expiresAt: (pulse) => latestNewsAt(pulse) + 2 * RECORDS_KEPT,
  list: (pulse) => byTime(PULSES, Math.floor(latestNewsAt(pulse) / HOUR) * HOUR),
  sparse: ({ dueAt }) => dueIn(QUEUES.blackouts, dueAt),
  // All of a chain's solvers share it, and waiting for an operator to mend it would leave them all without blackouts.
  whenDamaged: { readsAs: (key, now) => afterDamage(pulseChainOf(key), now), writes: 'replace' },
};

const blackout = z.object({
  chain,
  from: instant,
  to: instant,
  witnessedAt: instant,
  solverIds: z.array(z.string()),
  stoodStill: z.boolean(),
  isUndone: flag,
});

/** A chain's latest blackouts, for people to read. No decision depends on it, and only sweeps write it. */
export const blackoutHistories: Kind<{ chain: Chain; blackouts: readonly PastBlackout[] }, { chain: Chain }> = {
  key: keyed('blackouts#{chain}'),
  schema: stored(z.object({ chain, blackouts: z.array(blackout) })),
  upgrades: [blackoutsWithFirstWitness],
  expiresAt: ({ blackouts }) => Math.max(0, ...blackouts.map(({ to }) => to)) + 2 * RECORDS_KEPT,
  whenDamaged: DISPENSABLE,
};
