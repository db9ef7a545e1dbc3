import * as z from 'zod';
import { SKIP_CAUSES } from '../rules/selection/skips.ts';
import { count, excluded, instant, text } from './answer-fields.ts';
import { makerStandingAnswer } from './maker-answers.ts';
import { enforced, pauseAnswer, scopeFields } from './pause-answers.ts';
import { policy } from './policy.ts';

const status = z.enum(['active', 'paused', 'trial']);

const onTime = {
  fills: count.describe('orders filled on time'),
  onTimeRate: count.nullable().describe('their share of the orders that are not pending; null if there are none'),
};

const scopeAnswer = z.object({
  status,
  orders: count,
  ...onTime,
  pending: count,
  misses: count,
  allowedMisses: count,
  missesInARow: count,
  countedFrom: instant,
  pause: pauseAnswer.nullable(),
  trial: z.object({ startedAt: instant, fills: count, pending: count, waiting: count, enforced }).nullable(),
  trialPassedAt: instant.nullable().describe('when it last passed a trial'),
});
export type ScopeAnswer = z.infer<typeof scopeAnswer>;

const skipAnswer = z.object({
  ...scopeFields,
  reason: z.enum(SKIP_CAUSES).describe('as in a selection, which says `paused` for a `damaged` record'),
  until: instant.nullable().describe('when it ends if nothing else happens'),
});

export const reliabilityAnswer = z.object({
  solverId: z.string(),
  name: text,
  shadow: z.boolean().describe('whether shadow mode applies to this solver'),
  skips: z.array(skipAnswer).describe('where and why selection skips its quotes now'),
  solver: scopeAnswer,
  chains: z.array(
    scopeAnswer.extend({
      chain: z.string(),
      overdue: count.describe('its streak: orders found overdue since it last had one filled on time here'),
      givesWay: z.boolean().describe('its quotes here win only if no other is left'),
      nextTriedAt: instant.nullable().describe('when its rest ends, while it gives way'),
      blackout: z
        .object({
          from: instant,
          to: instant.describe('its end, unless a fill comes first or more orders go unfilled'),
        })
        .nullable()
        .describe('the one that the chain is in, announced or not'),
    }),
  ),
  segments: z.array(scopeAnswer.extend({ segment: z.string() })),
  longTermMisses: z.object({
    days: count,
    orders: count,
    ...onTime,
    misses: count,
    rate: count,
    excluded: excluded.describe('the further orders of these days that do not count, the commonest reason first'),
    daily: z.array(z.object({ day: instant, orders: count, fills: count, misses: count })).describe('days with orders'),
  }),
  maker: makerStandingAnswer
    .extend({
      pause: pauseAnswer.nullable(),
      excluded: excluded.describe('its swaps of the last 24 hours that do not count, the commonest reason first'),
    })
    .nullable(),
  limits: policy,
});
export type ReliabilityAnswer = z.infer<typeof reliabilityAnswer>;

export const solverSummary = reliabilityAnswer
  .pick({
    solverId: true,
    name: true,
    shadow: true,
    skips: true,
    solver: true,
    chains: true,
    segments: true,
    maker: true,
  })
  .extend({ status });
export type SolverSummary = z.infer<typeof solverSummary>;
