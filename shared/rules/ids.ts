type Normalised<Name> = string & { readonly __normalised: Name };

/** CAIP-2, in the one spelling Fillwatch gives each chain. */
export type Chain = Normalised<'chain'>;

/** Lower-case hex: 20 bytes if the upper 12 of its 32 are zero, otherwise all 32. */
export type Address = Normalised<'address'>;

/** A solver is judged as a whole, on each destination chain, and as a streaming maker. */
export type ScopeKey = 'solver' | 'maker' | Chain;

export const hasAddressForm = (text: string): text is Address => /^0x([0-9a-f]{40}|[0-9a-f]{64})$/.test(text);

export const isEvm = (chain: Chain): boolean => chain.startsWith('eip155:');

export const chainOf = (scope: ScopeKey): Chain | undefined =>
  scope === 'solver' || scope === 'maker' ? undefined : scope;
