import type { Chain } from '../rules/ids.ts';
import { chainNamed } from './chain-names.ts';
import { remembering, scalar, Unreadable } from './parse.ts';
import { respelled } from './spellings.ts';

/** Bare ids that are not EVM, with their namespaces. */
const NAMESPACES = new Map([
  ...['1151111081099710', '1151111081099711', '1151111081099712'].map((id) => [id, 'solana'] as const),
  ['728126428', 'tron'],
  ...[1, 2, 3, 4, 5].map((last) => [`2000000000000${last}`, 'bip122'] as const),
  ['1201081091099710', 'stellar'],
  ['9270000000000000', 'sui'],
  ['9271000000000010', 'aptos'],
]);

const FORMS = 'a CAIP-2 chain such as eip155:42161, or a bare chain id';

export function readChain(value: string | number): Chain {
  if (typeof value === 'number' && value > Number.MAX_SAFE_INTEGER) {
    throw new Unreadable('exceeds 2^53, where a JSON number loses digits; send it as a string');
  }
  const [, prefix, reference = ''] = /^(?:([-a-z0-9]{3,8}):)?([-\w]{1,32})$/i.exec(String(value).trim()) ?? [];
  const namespace = prefix?.toLowerCase();
  if (namespace && namespace !== 'eip155') {
    return respelled(`${namespace}:${reference.startsWith('0x') ? reference.toLowerCase() : reference}` as Chain);
  }
  const id = /^0*([1-9]\d*)$/.exec(reference)?.[1];
  if (!id) throw new Unreadable(`must be ${FORMS}`);
  return respelled(`${namespace ?? NAMESPACES.get(id) ?? 'eip155'}:${id}` as Chain);
}

export const chain = scalar(FORMS, remembering(readChain));

const TYPED_FORMS = "a chain's name, such as Arbitrum, or its id, such as 42161";

/** For what people type: it also takes the names that pages show. */
export function readChainOrName(value: string | number): Chain {
  const named = chainNamed(String(value));
  if (!named && /^[^\d:][^:]*$/.test(String(value).trim())) throw new Unreadable(`must be ${TYPED_FORMS}`);
  return readChain(named ?? value);
}

export const chainOrName = scalar(TYPED_FORMS, readChainOrName);
