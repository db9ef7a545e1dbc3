type Normalised<Name> = string & { readonly __normalised: Name };

/** CAIP-2, in the one spelling Fillwatch gives each chain. */
export type Chain = Normalised<'chain'>;

/** Lower-case hex: 20 bytes if the upper 12 of its 32 are zero, otherwise all 32. */
export type Address = Normalised<'address'>;

/** A venue's label for some of its orders, in lower case. */
export type Segment = Normalised<'segment'>;

/**
 * No chain begins like this, since a CAIP-2 namespace has at most 8 characters. It has a chain's form all the same, so
 * that 0.3.0, which runs on during a deployment, takes it for a chain that nobody quotes to and not for damage.
 */
const SEGMENT_PREFIX = 'in-segment:';
export type SegmentKey = `${typeof SEGMENT_PREFIX}${string}`;

/** A solver is judged as a whole, on each destination chain, in each segment, and as a streaming maker. */
export type ScopeKey = 'solver' | 'maker' | Chain | SegmentKey;

export const SCOPE_KINDS = ['solver', 'chain', 'segment', 'maker'] as const;

export const hasAddressForm = (text: string): text is Address => /^0x([0-9a-f]{40}|[0-9a-f]{64})$/.test(text);

export const isEvm = (chain: Chain): boolean => chain.startsWith('eip155:');

const segmentKey = (segment: string): SegmentKey => `${SEGMENT_PREFIX}${segment}`;

export const isSegmentKey = (key: string): key is SegmentKey => key.startsWith(SEGMENT_PREFIX);

export const kindOf = (key: ScopeKey): (typeof SCOPE_KINDS)[number] =>
  key === 'solver' ? 'solver' : key === 'maker' ? 'maker' : isSegmentKey(key) ? 'segment' : 'chain';

export const chainOf = (key: ScopeKey): Chain | undefined => (kindOf(key) === 'chain' ? (key as Chain) : undefined);

export const segmentOf = (key: ScopeKey): Segment | undefined =>
  isSegmentKey(key) ? (key.slice(SEGMENT_PREFIX.length) as Segment) : undefined;

/** How requests and answers name a scope. With none of these fields, it is the solver's own. */
export interface ScopeFields {
  scope?: (typeof SCOPE_KINDS)[number] | null;
  chain?: string | null;
  segment?: string | null;
  maker?: boolean;
}

export function scopeKeyFrom({ scope, chain, segment, maker }: ScopeFields): ScopeKey {
  if (maker || scope === 'maker') return 'maker';
  return segment ? segmentKey(segment) : ((chain ?? 'solver') as ScopeKey);
}

/** The scopes that an order or an auction falls in, besides its solver's own. */
export const narrowScopes = (chains: readonly Chain[], segment?: string | null): readonly (Chain | SegmentKey)[] =>
  segment ? [...chains, segmentKey(segment)] : chains;
