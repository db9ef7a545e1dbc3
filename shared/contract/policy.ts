import * as z from 'zod';
import { Refusal } from '../errors.ts';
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
import { chainOrName } from './chain.ts';
import { parse } from './parse.ts';
import { sections } from './settings.ts';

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
