import * as z from 'zod';

const numbers = <Name extends string>(...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, z.number()])) as Record<Name, z.ZodNumber>;

const section = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).partial().optional();

/** Types alone, with no ranges. The API checked those when the override was set, and may have tightened them since. */
export const policyOverride = z.object({
  orders: section({
    ...numbers('evmWindowSeconds', 'otherWindowSeconds', 'minWindowSeconds', 'minInputPercent', 'maxInputPercent'),
    ...numbers('lateFillWaitSeconds', 'reportGraceSeconds'),
    maxOverdue: z.union([z.number(), z.literal(false)]),
    lateIsMiss: z.boolean(),
    requireQuote: z.literal([true, false, 'auto']),
    holdInBlackouts: z.boolean(),
  }),
  pauses: section({
    ...numbers('windowSeconds', 'missPercent', 'extraMisses', 'missesInARow'),
    ...numbers('baseSeconds', 'maxSeconds', 'lookbackSeconds'),
  }),
  trials: section(numbers('slots', 'fillsToPass')),
  email: section({ cap: z.enum(['all', 'trial_failures']) }),
  breaker: section({
    ...numbers('windowSeconds', 'minSwaps', 'thresholdPercent', 'suspensionSeconds', 'maxSuspensionSeconds'),
    ...numbers('swapTimeoutSeconds', 'reportGraceSeconds'),
    enabled: z.boolean(),
    makerSigner: z.union([z.number(), z.literal(false)]),
  }),
});

const { orders, pauses, trials } = policyOverride.shape;
const chainOverride = z.object({ orders: orders.unwrap().pick({ maxOverdue: true }).optional(), pauses, trials });

export const policyLayer = policyOverride.extend({ chains: z.record(z.string(), chainOverride).optional() });
