import type * as z from 'zod';
import { readChain } from '../contract/chain.ts';
import { parse } from '../contract/parse.ts';
import { readAmount, readSolverId } from '../contract/scalars.ts';
import { selectRequest } from '../contract/selection.ts';
import type { Chain } from '../rules/ids.ts';
import type { Auction } from '../rules/selection.ts';
import { refusing } from './error.ts';
import { asSent, type Loose } from './wire.ts';

/** The body of `POST /api/v1/select`. Numbers may also be bigints. */
export type AuctionInput = Loose<z.input<typeof selectRequest>>;

export type Id = string | number | bigint;

/** A venue has a few dozen chains and solvers. The bound is for callers that pass on their users' input. */
const MOST_REMEMBERED = 4096;

function remembering<Value>(read: (value: string | number) => Value): (value: Id) => Value {
  const known = new Map<Id, Value>();
  return (input) => {
    let value = known.get(input);
    if (value === undefined) {
      value = read(scalar(input));
      if (known.size >= MOST_REMEMBERED) known.clear();
      known.set(input, value);
    }
    return value;
  };
}

function scalar(value: unknown): string | number {
  if (typeof value === 'string' || typeof value === 'number') return value;
  if (typeof value === 'bigint') return String(value);
  throw new TypeError('must be text or a number');
}

export const chainOf: (chain: Id) => Chain = remembering(readChain);
export const solverOf: (solverId: Id) => string = remembering(readSolverId);

/** Reads an auction as `/select` does, and refuses it in the same words. */
export function readAuction(input: AuctionInput): Auction {
  try {
    const plain = readPlain(input);
    if (plain) return plain;
  } catch {
    // The schema names the field.
  }
  return refusing(() => parse(selectRequest, asSent(input), 'auction'));
}

// Each is well within the schema's own limit.
const PLAIN_COUNT = 100;
const PLAIN_ID = /^[ -~]{1,128}$/;
const PLAIN_AMOUNT = 2n ** 255n;

/** The schema alone takes several times the quote path's budget, so ordinary auctions go straight to its readers. */
function readPlain({ destinationChains, swapType, quotes }: AuctionInput): Auction | undefined {
  const type = swapType ?? 'exact-input';
  if (type !== 'exact-input' && type !== 'exact-output') return undefined;
  if (!Array.isArray(destinationChains) || !Array.isArray(quotes)) return undefined;
  if (destinationChains.length === 0 || destinationChains.length > PLAIN_COUNT || quotes.length > PLAIN_COUNT * 10) {
    return undefined;
  }
  const read: Auction['quotes'][number][] = [];
  for (const { quoteId, solverId, amount } of quotes) {
    if (typeof quoteId !== 'string' || !PLAIN_ID.test(quoteId)) return undefined;
    const isPlain = typeof amount === 'bigint' && amount >= 0n && amount < PLAIN_AMOUNT;
    read.push({ quoteId, solverId: solverOf(solverId), amount: isPlain ? amount : readAmount(scalar(amount)) });
  }
  return { destinationChains: destinationChains.map(chainOf), swapType: type, quotes: read };
}
