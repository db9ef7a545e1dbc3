import * as z from 'zod';
import { Refusal } from '../errors.ts';
import { LONGEST_WINDOW } from '../rules/orders/terms.ts';
import {
  applyLayers,
  chainsIn,
  contradictionsIn,
  DEFAULT_POLICY,
  type PolicyLayer,
  type PolicyOverride,
  type PolicyWithChains,
  withOverride,
} from '../rules/policy.ts';
import { DAY, HOUR, RECORDS_KEPT, SECOND } from '../rules/time.ts';
import { chainOrName } from './chain.ts';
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

const chainOverride = z
  .strictObject({
    orders: sections.orders.pick({ maxOverdue: true }).partial(),
    pauses: sections.pauses.partial(),
    trials: sections.trials.partial(),
  })
  .partial();

const chains = z.record(z.string(), chainOverride).optional().describe("by chain: what differs in that chain's scope");

export const policy = z.object({ ...sections, chains }) satisfies z.ZodType<PolicyWithChains>;

export const policyOverride = z
  .strictObject({
    orders: sections.orders.partial(),
    pauses: sections.pauses.partial(),
    trials: sections.trials.partial(),
    email: sections.email.partial(),
    breaker: sections.breaker.partial(),
  })
  .partial() satisfies z.ZodType<PolicyOverride>;

export const policyLayer = policyOverride.extend({ chains }) satisfies z.ZodType<PolicyLayer>;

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

/** Every report reads the operator's layer, so it must stay small. */
const MOST_CHAINS = 200;

/** Gives each chain its one spelling. */
function withChainIds({ chains: given = {}, ...layer }: PolicyLayer, context: z.RefinementCtx): PolicyLayer {
  const refuse = (message: string, ...path: string[]) => {
    context.addIssue({ code: 'custom', message, path: ['chains', ...path] });
    return z.NEVER;
  };
  const entries = Object.entries(given);
  if (entries.length > MOST_CHAINS) return refuse(`must have at most ${MOST_CHAINS} chains`);
  const byId: PolicyLayer['chains'] = {};
  for (const [typed, override] of entries) {
    const { data: id, error } = chainOrName.safeParse(typed);
    if (!id) return refuse(String(error?.issues[0]?.message), typed.slice(0, 64));
    if (byId[id]) return refuse(`names ${id} a second time`, typed);
    byId[id] = override;
  }
  return entries.length > 0 ? { ...layer, chains: byId } : layer;
}

/** The same for a policy file or the operator's layer, which may have `chains`. */
export const policyLayerInput = z.preprocess((value) => withoutNulls(value, 4), policyLayer.transform(withChainIds));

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
export function deploymentPolicy(
  override: unknown,
  environment: Record<string, string | undefined> = {},
): PolicyWithChains {
  const given = parse(z.object({ policy: policyLayerInput }), { policy: override ?? {} }).policy;
  const variables = Object.entries(BREAKER_VARIABLES).flatMap(([name, [setting, schema]]) => {
    // Some env files keep their quotes, as `docker --env-file` does.
    const text = environment[name]?.trim().replace(/^(["'])(.*)\1$/, '$2');
    return text ? [[setting, parse(schema, text, name)]] : [];
  });
  const general = withOverride(withOverride(DEFAULT_POLICY, given), { breaker: Object.fromEntries(variables) });
  const deployment = { ...general, ...(given.chains && { chains: given.chains }) };
  const onChains = chainsIn({ deployment }).flatMap((chain) =>
    applyLayers({ deployment }, chain).applied.flatMap(({ contradictions }) =>
      contradictions.map((text) => `chains["${chain}"].${text}`),
    ),
  );
  const messages = [...contradictionsIn(general), ...onChains].map((text) => `policy.${text}`);
  if (messages.length > 0) throw new Refusal(400, messages);
  return deployment;
}
