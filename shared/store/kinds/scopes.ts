import * as z from 'zod';
import { chainOf, type ScopeKey } from '../../rules/ids.ts';
import { PAUSE_REASONS } from '../../rules/pauses/pause.ts';
import type { Step } from '../../rules/scopes/counts.ts';
import type { Scope } from '../../rules/scopes/scope.ts';
import { HOUR, sortable } from '../../rules/time.ts';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { scopeWithoutSilence } from '../upgrades.ts';
import { count, era, flag, instant, mark, SOLVER, scopeKey } from './fields.ts';

const NO_STEP = { start: 0, end: 0 };
const lengthOf = ({ start, end }: typeof NO_STEP) => end - start;

/**
 * Steps are stored as one flat list, five numbers each: the gap since the last one's end, how much longer it is than the
 * last one, total, fills, misses. As a list of maps 48 of them would take over 2 KB, and every event pays for this item
 * by the kilobyte. The first two numbers are mostly zero, which costs least.
 */
const steps = z.codec(
  z.array(z.int()).refine((numbers) => numbers.length % 5 === 0),
  z.custom<readonly Step[]>(),
  {
    decode(numbers) {
      const decoded: Step[] = [];
      for (let i = 0; i < numbers.length; i += 5) {
        const [gap = 0, longer = 0, total = 0, fills = 0, misses = 0] = numbers.slice(i, i + 5);
        const last = decoded.at(-1) ?? NO_STEP;
        const start = last.end + gap;
        decoded.push({ start, end: start + lengthOf(last) + longer, total, fills, misses });
      }
      return decoded;
    },
    encode: (all) =>
      all.flatMap((step, i) => {
        const last = all[i - 1] ?? NO_STEP;
        return [step.start - last.end, lengthOf(step) - lengthOf(last), step.total, step.fills, step.misses];
      }),
  },
);

const counter = z.object({ keptFrom: instant, steps });
const streak = z.object({
  orders: count,
  foundAt: instant,
  firstAt: instant,
  lastAt: instant,
  windowEndsAt: instant,
  isAtLimit: flag,
  fillsLate: flag,
});

const standingPause = z.object({
  id: z.string().optional(),
  number: count,
  startedAt: instant,
  endsAt: instant,
  era,
  margin: count.optional(),
  reason: z.enum(PAUSE_REASONS).optional(),
  periodFrom: mark,
  trialFrom: count.optional(),
  endNumber: count.optional(),
});

export const SCOPE_PREFIX = 'scope#';
export const scopeKeyOf = ({ sk }: { sk: string }) => sk.slice(SCOPE_PREFIX.length) as ScopeKey;
/** Chain scopes by the hour of their latest order, so that the index is written once an hour and not once an order. */
export const CHAIN_SCOPES = 'chain-scopes';
/** Scopes on a trial that began outside shadow mode, by its era. */
export const TRIALS = 'trials';

export const scopes: Kind<Scope, { solverId: string; key: ScopeKey }> = {
  key: keyed(SOLVER, `${SCOPE_PREFIX}{key}`),
  schema: stored(
    z.object({
      solverId: z.string(),
      key: scopeKey,
      nextNumber: count,
      lastCountedAt: instant,
      restart: mark,
      recent: counter,
      longTerm: counter.optional(),
      runs: z.array(z.object({ first: count, last: count.optional(), misses: z.array(z.tuple([count, count])) })),
      lastFilledNumber: count.optional(),
      pending: count.optional(),
      quotesReported: flag,
      streak: streak.optional(),
      slowReports: z.object({ delay: count, until: instant }).optional(),
      gaveWayAt: instant.optional(),
      pauseCount: count,
      running: standingPause.optional(),
      ended: z.array(standingPause),
      trial: z
        .object({
          number: count,
          startedAt: instant,
          era,
          causes: z.array(count),
          fills: count,
          pending: count,
          windows: z.array(z.object({ endsAt: instant, orders: count })),
          fullUntil: instant.optional(),
        })
        .optional(),
      trialPassedAt: instant.optional(),
    }),
  ),
  upgrades: [scopeWithoutSilence],
  list: ({ key, lastCountedAt }) =>
    chainOf(key) && { partition: CHAIN_SCOPES, sort: sortable(lastCountedAt - (lastCountedAt % HOUR)) },
  sparse: ({ trial, running }) =>
    trial && !running && trial.era !== 'shadow' ? { partition: TRIALS, sort: sortable(trial.era) } : undefined,
  whenDamaged: { failsTheRest: true },
};
