import * as z from 'zod';
import { EVENT_STATUSES } from '../rules/apply.ts';
import { ORDER_OUTCOMES, ORDER_REASONS } from '../rules/outcome.ts';
import { PAUSE_REASONS } from '../rules/pause.ts';
import { SKIP_REASONS } from '../rules/selection.ts';
import { SWAP_OUTCOMES, SWAP_REASONS } from '../rules/swap.ts';
import { count, instant, milliseconds, recorded, text } from './answer-fields.ts';
import { lastLookAnswer, makerStandingAnswer, streamsAnswer } from './maker-answers.ts';
import { policy } from './policy.ts';

// What the venue's and the solver's routes answer. Answers are typed by these schemas, and not validated at run time.

export const errorAnswer = z.object({
  statusCode: count,
  error: z.string(),
  message: z.union([z.string(), z.array(z.string())]),
});

export const eventsAnswer = z.object({
  results: z.array(
    z.object({
      status: z.enum(EVENT_STATUSES),
      outcome: z.enum([...new Set([...ORDER_OUTCOMES, ...SWAP_OUTCOMES])]).optional(),
      reason: z.enum([...new Set([...ORDER_REASONS, ...SWAP_REASONS])]).optional(),
      message: z.string().optional(),
    }),
  ),
});

export const selectAnswer = z.object({
  winner: text,
  skipped: z.array(z.object({ quoteId: z.string(), reason: z.enum(SKIP_REASONS) })),
  blackouts: z.array(z.string()).describe('the destination chains that are holding orders'),
});

const onChain = { ...recorded, txHash: text };

export const orderAnswer = z.object({
  orderId: z.string(),
  solverId: text,
  outcome: z.enum(ORDER_OUTCOMES),
  reason: z.enum(ORDER_REASONS),
  explanation: z.string(),
  openedAt: instant,
  windowEndsAt: instant.nullable(),
  waitEndsAt: instant.nullable(),
  chains: z.array(z.string()).describe('its distinct destination chains'),
  heldBy: text.describe('the chain whose indexer has not reached the end of the wait'),
  overdueAt: instant.nullable().describe('when a sweep found it overdue'),
  blackout: z
    .object({ chain: z.string(), releaseAt: instant.nullable().describe('set once the chain has had a fill') })
    .nullable()
    .describe('the blackout that holds it'),
  excusedBy: text.describe('the id of an incident, "operator", or "blackout" if it was held for 48 hours'),
  backfilled: z.boolean(),
  opening: z.object({
    ...onChain,
    originChain: z.string(),
    fillDeadline: instant,
    outputs: z.array(
      z.object({
        chain: z.string(),
        hasCall: z.boolean(),
        token: text,
        amount: text,
        settler: text,
        hash: text,
        filled: z.boolean(),
      }),
    ),
    outputCount: count,
    exclusiveFor: text,
    exclusiveUntil: instant.nullable(),
    inputAmount: text,
    quote: z
      .object({
        solverId: z.string(),
        quoteId: text,
        issuedAt: instant,
        expiresAt: instant,
        inputAmount: z.string(),
        outputs: z.array(z.object({ chain: z.string(), token: z.string(), amount: z.string() })).nullable(),
        exclusiveFor: text,
      })
      .nullable(),
  }),
  fills: z.array(z.object({ ...onChain, outputIndex: count, filler: z.string(), own: z.boolean() })),
  refusedFill: z
    .object({ ...onChain, outputIndex: count.nullable(), outputHash: text, filler: z.string() })
    .nullable()
    .describe("a fill of the solver's own that was answered `conflict`"),
  refund: z.object(onChain).nullable(),
  withdrawal: z.object({ ...recorded, detail: text }).nullable(),
});
export type OrderAnswer = z.infer<typeof orderAnswer>;

const span = { limit: count, from: instant, to: instant };

export const evidenceAnswer = z.union([
  z.object({
    ...span,
    orders: count,
    fills: count.optional(),
    pending: count.optional(),
    misses: count,
    allowedMisses: count,
    missesInARow: count,
    orderId: text,
  }),
  z.object({ ...span, filled: count, unfilled: count, minSwaps: count, swapId: text }),
]);
export type EvidenceAnswer = z.infer<typeof evidenceAnswer>;

const enforced = z.boolean().describe('false if shadow mode keeps it from affecting selection');

export const pauseAnswer = z.object({
  id: z.string(),
  scope: z.enum(['solver', 'chain', 'maker']),
  chain: text,
  reason: z.enum(PAUSE_REASONS),
  explanation: z.string(),
  state: z.enum(['running', 'ended', 'voided']),
  startedAt: instant,
  endsAt: instant,
  voidedAt: instant.nullable(),
  voidedBy: z
    .object({
      correctedId: text.describe('the order or swap whose correction voided it; null if an operator did'),
      excusedBy: text.describe('what excused that order or swap, if that was the correction'),
      withPauseId: text.describe('the pause that it fell with, which had led to the trial that it failed'),
      explanation: z.string(),
    })
    .nullable(),
  enforced,
  note: text,
  evidence: evidenceAnswer,
});
export type PauseAnswer = z.infer<typeof pauseAnswer>;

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
});
export type ScopeAnswer = z.infer<typeof scopeAnswer>;

export const reliabilityAnswer = z.object({
  solverId: z.string(),
  name: text,
  shadow: z.boolean().describe('whether shadow mode applies to this solver'),
  solver: scopeAnswer,
  chains: z.array(
    scopeAnswer.extend({
      chain: z.string(),
      overdue: count.describe('pending orders that are overdue, held ones included'),
      held: count.describe('orders that a blackout of this chain holds'),
      givesWay: z.boolean().describe('its quotes here win only if no other is left'),
    }),
  ),
  longTermMisses: z.object({
    days: count,
    orders: count,
    ...onTime,
    misses: count,
    rate: count,
    daily: z.array(z.object({ day: instant, orders: count, fills: count, misses: count })).describe('days with orders'),
  }),
  maker: makerStandingAnswer.extend({ pause: pauseAnswer.nullable() }).nullable(),
  limits: policy,
});
export type ReliabilityAnswer = z.infer<typeof reliabilityAnswer>;

export const solverSummary = reliabilityAnswer
  .pick({ solverId: true, name: true, shadow: true, solver: true, chains: true, maker: true })
  .extend({ status });
export type SolverSummary = z.infer<typeof solverSummary>;

/** The rules' own `Restriction`, as it is: a client hands it to them with no conversion. */
export const restrictionsAnswer = z.object({
  solvers: z.array(
    z.object({
      solverId: z.string(),
      scopes: z
        .array(
          z.object({ scope: z.string(), pausedUntil: milliseconds.optional(), fullUntil: milliseconds.optional() }),
        )
        .readonly(),
      streams: streamsAnswer.optional(),
      overdue: z
        .array(z.object({ chain: z.string(), givesWay: z.boolean(), heldAt: milliseconds.optional() }))
        .readonly()
        .optional(),
    }),
  ),
  lastLook: lastLookAnswer.optional(),
});
