import type { Chain, ScopeKey } from './ids.ts';

export interface Policy {
  orders: {
    evmWindowSeconds: number;
    otherWindowSeconds: number;
    minWindowSeconds: number;
    /** `auto`: once one of the solver's exclusive orders has come with its quote. */
    requireQuote: boolean | 'auto';
    holdInBlackouts: boolean;
    /** The streak at which a solver gives way. `false`: it never does. */
    maxOverdue: number | false;
    lateIsMiss: boolean;
    minInputPercent: number;
    maxInputPercent: number;
    lateFillWaitSeconds: number;
    reportGraceSeconds: number;
  };
  pauses: {
    windowSeconds: number;
    missPercent: number;
    extraMisses: number;
    missesInARow: number;
    baseSeconds: number;
    maxSeconds: number;
    lookbackSeconds: number;
  };
  trials: { slots: number; fillsToPass: number };
  email: { cap: 'all' | 'trial_failures' };
  breaker: {
    enabled: boolean;
    windowSeconds: number;
    minSwaps: number;
    thresholdPercent: number;
    suspensionSeconds: number;
    /** Unset: suspensions do not double. */
    maxSuspensionSeconds?: number;
    swapTimeoutSeconds: number;
    reportGraceSeconds: number;
    /** Which of a transaction's signers is the maker, counting from 0. `false`: no signature is checked. */
    makerSigner: number | false;
  };
}

export type PolicyOverride = { [Section in keyof Policy]?: Partial<Policy[Section]> };

/** What one chain's scopes may have of their own. */
export type ChainOverride = Pick<PolicyOverride, 'pauses' | 'trials'> & { orders?: { maxOverdue?: number | false } };

/** A policy as a file or the operator gives it: only what differs. */
export type PolicyLayer = PolicyOverride & { chains?: Record<string, ChainOverride> };
export type PolicyWithChains = Policy & Pick<PolicyLayer, 'chains'>;

/** A later layer wins. The `chains` of the first two form a layer that lies just under the solver's. */
export interface Layers {
  /** The defaults, with the deployment's file and variables. */
  deployment: PolicyWithChains;
  operator?: PolicyLayer;
  solver?: PolicyOverride;
}

export const DEFAULT_POLICY: Policy = {
  orders: {
    evmWindowSeconds: 90,
    otherWindowSeconds: 120,
    minWindowSeconds: 10,
    requireQuote: 'auto',
    holdInBlackouts: true,
    maxOverdue: 3,
    lateIsMiss: false,
    minInputPercent: 98,
    maxInputPercent: 105,
    lateFillWaitSeconds: 600,
    reportGraceSeconds: 60,
  },
  pauses: {
    windowSeconds: 172_800,
    missPercent: 12,
    extraMisses: 2,
    missesInARow: 20,
    baseSeconds: 3600,
    maxSeconds: 115_200,
    lookbackSeconds: 2_419_200,
  },
  trials: { slots: 3, fillsToPass: 20 },
  email: { cap: 'all' },
  breaker: {
    enabled: false,
    windowSeconds: 3600,
    minSwaps: 10,
    thresholdPercent: 50,
    suspensionSeconds: 600,
    swapTimeoutSeconds: 10,
    reportGraceSeconds: 5,
    makerSigner: 1,
  },
};

export function withOverride<Base extends PolicyOverride>(base: Base, override: PolicyOverride | undefined): Base {
  if (!override) return base;
  return {
    orders: { ...base.orders, ...override.orders },
    pauses: { ...base.pauses, ...override.pauses },
    trials: { ...base.trials, ...override.trials },
    email: { ...base.email, ...override.email },
    breaker: { ...base.breaker, ...override.breaker },
  } as Base;
}

/** Settings that are each possible, but not together. */
export function contradictionsIn({ orders, pauses, breaker }: Policy): string[] {
  const { suspensionSeconds, maxSuspensionSeconds = suspensionSeconds } = breaker;
  const pairs = [
    ['orders.minInputPercent', orders.minInputPercent, 'orders.maxInputPercent', orders.maxInputPercent],
    ['pauses.baseSeconds', pauses.baseSeconds, 'pauses.maxSeconds', pauses.maxSeconds],
    ['breaker.suspensionSeconds', suspensionSeconds, 'breaker.maxSuspensionSeconds', maxSuspensionSeconds],
  ] as const;
  return pairs
    .filter(([, low, , high]) => low > high)
    .map(([name, low, limit, high]) => `${name}: ${low} must not exceed ${limit}, which is ${high}`);
}

export interface AppliedLayer {
  name: 'operator' | 'chain' | 'solver';
  override: PolicyOverride;
  /** If there are any, the layer does not fit those under it, and is ignored. */
  contradictions: string[];
}

/** Lays the layers over the deployment's policy for one scope, and tells how each fared. */
export function applyLayers({ deployment, operator, solver }: Layers, scope: ScopeKey) {
  const [deployed, changed] = [deployment.chains?.[scope], operator?.chains?.[scope]];
  const overrides = [
    ['operator', operator],
    ['chain', deployed ? withOverride(deployed, changed) : changed],
    ['solver', solver],
  ] as const;
  let policy: Policy = deployment;
  const applied: AppliedLayer[] = [];
  for (const [name, override] of overrides) {
    if (!override) continue;
    const merged = withOverride(policy, override);
    const contradictions = contradictionsIn(merged);
    if (contradictions.length === 0) policy = merged;
    applied.push({ name, override, contradictions });
  }
  return { policy, applied };
}

/** The policy that decides in one scope. Everything that needs a policy gets it here. */
export const policyFor = (layers: Layers, scope: ScopeKey = 'solver'): Policy => applyLayers(layers, scope).policy;

/** The chains that have limits of their own. */
export const chainsIn = ({ deployment, operator }: Layers): Chain[] =>
  Object.keys({ ...deployment.chains, ...operator?.chains }) as Chain[];

/** The layers as one policy, for people to read. `policyFor({ deployment: effective }, chain)` gives a chain's. */
export function effectivePolicy(layers: Layers): PolicyWithChains {
  const chains = chainsIn(layers).map((chain) => {
    const { orders, pauses, trials } = policyFor(layers, chain);
    return [chain, { orders: { maxOverdue: orders.maxOverdue }, pauses, trials }];
  });
  return { ...policyFor(layers), ...(chains.length > 0 && { chains: Object.fromEntries(chains) }) };
}

/** Percentages have at most two decimals, so in basis points every comparison is between integers. */
export const basisPoints = (percent: number): number => Math.round(percent * 100);
export const WHOLE = 10_000;
