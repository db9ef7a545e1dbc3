import * as z from 'zod';
import { Refusal } from '../errors.ts';
import { LONGEST_WINDOW } from '../rules/orders/terms.ts';
import { DEFAULT_POLICY, type Policy, type PolicyOverride, withOverride } from '../rules/policy.ts';
import { DAY, HOUR, RECORDS_KEPT, SECOND } from '../rules/time.ts';
import { parse } from './parse.ts';

/** `"12"` looks like the number that it is said not to be. */
const orUnquoted = (message: string) => ({
  error: ({ input }: { input?: unknown }) =>
    typeof input === 'string' && /^(-?[\d.]+|true|false)$/.test(input.trim())
      ? `is in quotes, and ${message} without them`
      : message,
});

const yesOrNo = z.boolean(orUnquoted('must be true or false'));
const whole = (least: number, most: number, why = '') => {
  const message = `must be a whole number from ${least} to ${most}${why}`;
  return z.int(orUnquoted(message)).min(least, message).max(most, message);
};
const seconds = (least: number, longest: number, why?: string) => whole(least, longest / SECOND, why);
const percent = (most: number) => {
  const message = `must be a percentage from 0 to ${most}, with at most two decimals`;
  return z
    .number(orUnquoted(message))
    .refine((value) => value >= 0 && value <= most && Number(value.toFixed(2)) === value, message);
};

const horizon = seconds(1, RECORDS_KEPT, ', since records are kept for 30 days');
const length = seconds(1, 365 * DAY);

const sections = {
  orders: z.strictObject({
    evmWindowSeconds: seconds(1, LONGEST_WINDOW),
    otherWindowSeconds: seconds(1, LONGEST_WINDOW),
    minWindowSeconds: seconds(0, LONGEST_WINDOW),
    requireQuote: z.literal([true, false, 'auto'], orUnquoted('must be "auto", or true or false')),
    holdInBlackouts: yesOrNo,
    maxOverdue: z.union(
      [whole(1, 100), z.literal(false)],
      orUnquoted('must be a whole number from 1 to 100, or false'),
    ),
    lateIsMiss: yesOrNo,
    minInputPercent: percent(10_000),
    maxInputPercent: percent(10_000),
    lateFillWaitSeconds: seconds(0, 7 * DAY),
    reportGraceSeconds: seconds(0, DAY),
  }),
  pauses: z.strictObject({
    windowSeconds: horizon,
    missPercent: percent(100),
    extraMisses: whole(0, 1_000_000),
    missesInARow: whole(1, 50),
    baseSeconds: length,
    maxSeconds: length,
    lookbackSeconds: seconds(0, 365 * DAY),
  }),
  trials: z.strictObject({ slots: whole(1, 250), fillsToPass: whole(1, 1_000_000) }),
  email: z.strictObject({ cap: z.enum(['all', 'trial_failures']) }),
  breaker: z.strictObject({
    enabled: yesOrNo,
    windowSeconds: horizon,
    minSwaps: whole(1, 1_000_000),
    thresholdPercent: percent(100),
    suspensionSeconds: length,
    maxSuspensionSeconds: length.optional(),
    swapTimeoutSeconds: seconds(1, HOUR),
    makerSigner: z.union([whole(0, 63), z.literal(false)], orUnquoted('must be a whole number from 0 to 63, or false')),
    reportGraceSeconds: seconds(0, DAY),
  }),
};

export const policy = z.object(sections) satisfies z.ZodType<Policy>;

export const policyOverride = z
  .strictObject({
    orders: sections.orders.partial(),
    pauses: sections.pauses.partial(),
    trials: sections.trials.partial(),
    email: sections.email.partial(),
    breaker: sections.breaker.partial(),
  })
  .partial() satisfies z.ZodType<PolicyOverride>;

const withoutNulls = (value: unknown, depth: number): unknown =>
  depth > 0 && typeof value === 'object' && value !== null && !Array.isArray(value)
    ? Object.fromEntries(
        Object.entries(value)
          .filter(([, field]) => field !== null)
          .map(([name, field]) => [name, withoutNulls(field, depth - 1)]),
      )
    : value;

/** An override as people send it, where `null` means absent. */
export const policyInput = z.preprocess((value) => withoutNulls(value, 2), policyOverride);

/** Applies an override, and refuses settings that are each possible but not together. */
export function checkedPolicy(base: Policy, override: PolicyOverride): Policy {
  const merged = withOverride(base, override);
  const { orders, pauses, breaker } = merged;
  const pairs = [
    ['orders.minInputPercent', orders.minInputPercent, 'orders.maxInputPercent', orders.maxInputPercent],
    ['pauses.baseSeconds', pauses.baseSeconds, 'pauses.maxSeconds', pauses.maxSeconds],
    [
      'breaker.suspensionSeconds',
      breaker.suspensionSeconds,
      'breaker.maxSuspensionSeconds',
      breaker.maxSuspensionSeconds,
    ],
  ] as const;
  const messages = pairs
    .filter(([, low, , high]) => high !== undefined && low > high)
    .map(([name, low, limit, high]) => `policy.${name}: ${low} must not exceed ${limit}, which is ${high}`);
  if (messages.length > 0) throw new Refusal(400, messages);
  return merged;
}

const numeric = (setting: z.ZodType<number, number>) => z.string().transform(Number).pipe(setting);
const { shape } = sections.breaker;

/** Jupiter's variables, each with the breaker setting that it stands for. */
const BREAKER_VARIABLES = {
  CIRCUIT_BREAKER_ENABLED: ['enabled', z.stringbool('must be true or false, or 1 or 0')],
  CIRCUIT_BREAKER_WINDOW_SECS: ['windowSeconds', numeric(shape.windowSeconds)],
  CIRCUIT_BREAKER_MIN_SWAPS: ['minSwaps', numeric(shape.minSwaps)],
  CIRCUIT_BREAKER_THRESHOLD_PCT: ['thresholdPercent', numeric(shape.thresholdPercent)],
  CIRCUIT_BREAKER_SUSPENSION_SECS: ['suspensionSeconds', numeric(shape.suspensionSeconds)],
  CIRCUIT_BREAKER_SWAP_TIMEOUT_SECS: ['swapTimeoutSeconds', numeric(shape.swapTimeoutSeconds)],
} as const;

/** The deployment's policy: the defaults, then `override`, then the CIRCUIT_BREAKER_* variables in `environment`. */
export function deploymentPolicy(override: unknown, environment: Record<string, string | undefined> = {}): Policy {
  const given = parse(z.object({ policy: policyInput }), { policy: override ?? {} }).policy;
  const variables = Object.entries(BREAKER_VARIABLES).flatMap(([name, [setting, schema]]) => {
    // Some env files keep their quotes, as `docker --env-file` does.
    const text = environment[name]?.trim().replace(/^(["'])(.*)\1$/, '$2');
    return text ? [[setting, parse(schema, text, name)]] : [];
  });
  return checkedPolicy(DEFAULT_POLICY, { ...given, breaker: { ...given.breaker, ...Object.fromEntries(variables) } });
}
