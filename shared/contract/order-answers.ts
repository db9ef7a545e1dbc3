import * as z from 'zod';
import { CHECK_NAMES } from '../rules/checks/checks.ts';
import { ORDER_OUTCOMES, ORDER_REASONS } from '../rules/orders/outcome.ts';
import { count, instant, recorded, text } from './answer-fields.ts';

const onChain = { ...recorded, txHash: text };

const span = z.object({
  chain: text,
  from: instant,
  to: instant.nullable().describe('null if it is not known to have ended'),
});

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
  segment: text.describe('the one that its opening names, unless its solver had no place left for it'),
  heldBy: text.describe('the chain that it waits for'),
  waitsFor: z
    .enum(['indexer', 'reader', 'escrow', 'settler', 'log', 'recipient'])
    .nullable()
    .describe(
      "that chain's progress, its reader's catching up, a deposit, the settler's record, the log of a fill that is on record, or whether it could be paid",
    ),
  check: z.enum(CHECK_NAMES).nullable().describe('the check before a miss that has excluded it, or is holding it'),
  overdueAt: instant.nullable().describe('when a sweep found it overdue'),
  excusedBy: text.describe('the id of an incident, "blackout" or "operator"'),
  excusedFor: span.nullable().describe('that incident or blackout'),
  coveredBy: span
    .extend({ by: z.string().describe('the id of an incident, or "blackout"') })
    .nullable()
    .describe('for a pending order, what would excuse it if it were judged now'),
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
        recipient: text,
        settler: text,
        hash: text,
        settlerHash: text,
        filled: z.boolean(),
      }),
    ),
    outputCount: count,
    segment: text,
    exclusiveFor: text,
    exclusiveUntil: instant.nullable(),
    inputAmount: text,
    inputSettler: text,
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
  deposits: z.array(z.object({ ...onChain, chain: z.string() })).describe('what a reader has seen its escrow take'),
  fills: z.array(z.object({ ...onChain, outputIndex: count, filler: z.string(), own: z.boolean() })),
  refusedFill: z
    .object({ ...onChain, outputIndex: count.nullable(), outputHash: text, filler: z.string() })
    .nullable()
    .describe("a fill of the solver's own that was answered `conflict`"),
  refund: z.object(onChain).nullable(),
  withdrawal: z.object({ ...recorded, detail: text }).nullable(),
});
export type OrderAnswer = z.infer<typeof orderAnswer>;
