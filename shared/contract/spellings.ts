import type { Address, Chain, ScopeKey } from '../rules/ids.ts';

// Input is given one spelling as it is read. A spelling that is added here needs an upgrade of what is stored under it.

/** By the spelling that Fillwatch gives a chain: its published CAIP-2 ids, and the names that wallets use. */
const OTHER_SPELLINGS = new Map(
  Object.entries({
    'solana:1151111081099710': [
      'solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp',
      'solana:4sGjMW1sUnHzSxGspuhpqLDx6wiyjNtZ',
      'solana:mainnet',
      // Across's id for it.
      'eip155:34268394551451',
      'solana:34268394551451',
    ],
    'solana:1151111081099711': ['solana:4uhcVJyU9pJkvQyS88uRDiswHXSCkY3z', 'solana:testnet'],
    'solana:1151111081099712': [
      'solana:EtWTRABZaYq6iMfeYKouRu166VU2xqa1',
      'solana:8E9rvCKLFQia2Y35HXjjpWzj8weVo44K',
      'solana:devnet',
    ],
    'tron:728126428': ['tron:0x2b6653dc', 'eip155:728126428'],
    // Bitcoin, Bitcoin Cash, Litecoin, Dogecoin and Zcash.
    'bip122:20000000000001': ['bip122:000000000019d6689c085ae165831e93'],
    'bip122:20000000000002': ['bip122:000000000000000000651ef99cb9fcbe'],
    'bip122:20000000000003': ['bip122:12a765e31ffd4059bada1e25190f6e98'],
    'bip122:20000000000004': ['bip122:1a91e3dace36e2be3bf030a65679fe82'],
    'bip122:20000000000005': ['bip122:00040fe8ec8471911baa1db1266ea15d'],
    'stellar:1201081091099710': ['stellar:pubnet'],
    'sui:9270000000000000': ['sui:mainnet'],
    'aptos:9271000000000010': ['aptos:1', 'aptos:mainnet'],
  }),
);

const RESPELLED = new Map([...OTHER_SPELLINGS].flatMap(([chain, others]) => others.map((other) => [other, chain])));

export const FORMER_SPELLINGS = [...RESPELLED.keys()] as Chain[];

/** A chain in its one spelling. The scopes `solver` and `maker` stay as they are. */
export const respelled = <Key extends ScopeKey>(key: Key): Key => (RESPELLED.get(key) ?? key) as Key;

/** Tron's 21-byte form begins with 41, and contracts pad it to 32 bytes. */
const TRON_PADDING = `0x${'00'.repeat(11)}41`;

export const respelledAddress = (address: Address): Address =>
  (address.length === 66 ? address.replace(TRON_PADDING, '0x') : address) as Address;
