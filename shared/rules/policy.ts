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

export const DEFAULT_POLICY: Policy = {
  orders: {
    evmWindowSeconds: 90,
    otherWindowSeconds: 120,
    minWindowSeconds: 10,
    requireQuote: 'auto',
    holdInBlackouts: true,
    maxOverdue: false,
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

export function withOverride(policy: Policy, override: PolicyOverride | undefined): Policy {
  if (!override) return policy;
  return {
    orders: { ...policy.orders, ...override.orders },
    pauses: { ...policy.pauses, ...override.pauses },
    trials: { ...policy.trials, ...override.trials },
    email: { ...policy.email, ...override.email },
    breaker: { ...policy.breaker, ...override.breaker },
  };
}

/** Percentages have at most two decimals, so in basis points every comparison is between integers. */
export const basisPoints = (percent: number): number => Math.round(percent * 100);
export const WHOLE = 10_000;
