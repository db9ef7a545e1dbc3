const NAMES = new Map([
  ['eip155:1', 'Ethereum'],
  ['eip155:10', 'Optimism'],
  ['eip155:56', 'BNB Chain'],
  ['eip155:100', 'Gnosis'],
  ['eip155:130', 'Unichain'],
  ['eip155:137', 'Polygon'],
  ['eip155:146', 'Sonic'],
  ['eip155:324', 'ZKsync Era'],
  ['eip155:999', 'HyperEVM'],
  ['eip155:5000', 'Mantle'],
  ['eip155:8453', 'Base'],
  ['eip155:42161', 'Arbitrum'],
  ['eip155:42220', 'Celo'],
  ['eip155:43114', 'Avalanche'],
  ['eip155:59144', 'Linea'],
  ['eip155:81457', 'Blast'],
  ['eip155:84532', 'Base Sepolia'],
  ['eip155:421614', 'Arbitrum Sepolia'],
  ['eip155:534352', 'Scroll'],
  ['eip155:11155111', 'Sepolia'],
  ['solana:1151111081099710', 'Solana'],
  ['solana:1151111081099711', 'Solana Testnet'],
  ['solana:1151111081099712', 'Solana Devnet'],
  ['tron:728126428', 'Tron'],
  ['bip122:20000000000001', 'Bitcoin'],
  ['stellar:1201081091099710', 'Stellar'],
  ['sui:9270000000000000', 'Sui'],
  ['aptos:9271000000000010', 'Aptos'],
]);

export const NAMED_CHAINS = [...NAMES.keys()];

/** What people call a chain, or its CAIP-2 id if Fillwatch knows no name for it. */
export const chainName = (chain: string): string => NAMES.get(chain) ?? chain;

/** What else people call a chain. */
const OTHER_NAMES = [
  ['eip155:10', 'OP'],
  ['eip155:56', 'BNB Smart Chain'],
  ['eip155:56', 'Binance Smart Chain'],
  ['eip155:56', 'BSC'],
  ['eip155:137', 'Polygon PoS'],
  ['eip155:324', 'ZKsync'],
  ['eip155:42161', 'Arbitrum One'],
  ['eip155:43114', 'Avalanche C-Chain'],
  ['eip155:11155111', 'Ethereum Sepolia'],
] as const;

/** Wallets and explorers add "Mainnet" or "Chain" to some names. */
const plain = (name: string) =>
  name
    .toLowerCase()
    .replace(/[\s-]/g, '')
    .replace(/(chain)?(mainnet)?$/, '');

const CHAINS = new Map([...NAMES, ...OTHER_NAMES].map(([chain, name]) => [plain(name), chain]));

/** The chain that goes by this name, whatever its letter case and spacing. */
export const chainNamed = (name: string): string | undefined => CHAINS.get(plain(name));
