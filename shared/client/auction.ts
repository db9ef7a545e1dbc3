import type * as z from 'zod';
import { chain } from '../contract/chain.ts';
import { parse } from '../contract/parse.ts';
import { readAmount, solverId } from '../contract/scalars.ts';
import { segment } from '../contract/segment.ts';
import { MAX_DESTINATIONS, MAX_QUOTES, selectRequest } from '../contract/selection.ts';
import type { Segment } from '../rules/ids.ts';
import type { Auction } from '../rules/selection/selection.ts';
import { refusing } from './error.ts';
import { asSent, type Loose } from './wire.ts';

/** The body of `POST /api/v1/select`. Numbers may also be bigints. */
export type AuctionInput = Loose<z.input<typeof selectRequest>>;

export type Id = string | number | bigint;

/** A venue has a few dozen chains and solvers. The bound is for callers that pass on their users' input. */
const MOST_REMEMBERED = 4096;

function remembering<Value>(field: string, schema: z.ZodType<Value>): (value: Id) => Value {
  const known = new Map<Id, Value>();
  const learn = (input: Id) => {
    const value = refusing(() => parse(schema, asSent(input), field));
    if (known.size >= MOST_REMEMBERED) known.clear();
    known.set(input, value);
    return value;
  };
  return (input) => known.get(input) ?? learn(input);
}

export const knownChain = remembering('destinationChains', chain);
export const knownSolverId = remembering('solverId', solverId);
const knownSegment = remembering('segment', segment);
export const segmentIfAny = (name: AuctionInput['segment']): Segment | undefined =>
  name == null ? undefined : knownSegment(name as Id);

/** Reads an auction as `/select` does, and refuses it in the same words. */
export function readAuction(input: AuctionInput): Auction {
  try {
    const plain = readPlain(input);
    if (plain) return plain;
  } catch {
    // Input that is not valid goes on to the schema, whose error names the field.
  }
  return refusing(() => parse(selectRequest, asSent(input), 'auction'));
}

// The limits of an ordinary auction. They are no wider than the schema's, which reads any auction beyond them.
const PLAIN = { chains: MAX_DESTINATIONS, quotes: MAX_QUOTES, idLength: 128, amount: 2n ** 255n };
const NOT_ASCII = /[^ -~]/;

/** The schema alone takes several times the quote path's budget, so ordinary auctions go straight to its readers. */
function readPlain(input: AuctionInput): Auction | undefined {
  const { destinationChains: chains, swapType, lastResort, quotes } = input;
  const type = swapType ?? 'exact-input';
  if (type !== 'exact-input' && type !== 'exact-output') return undefined;
  if (typeof (lastResort ?? false) !== 'boolean') return undefined;
  if (!Array.isArray(chains) || chains.length === 0 || chains.length > PLAIN.chains) return undefined;
  if (!Array.isArray(quotes) || quotes.length > PLAIN.quotes) return undefined;

  const read: Auction['quotes'][number][] = [];
  for (const quote of quotes) {
    const amount = plainAmount(quote.amount);
    if (amount === undefined || !isPlainId(quote.quoteId)) return undefined;
    read.push({ quoteId: quote.quoteId, solverId: knownSolverId(quote.solverId), amount });
  }
  return {
    destinationChains: chains.map(knownChain),
    segment: segmentIfAny(input.segment),
    swapType: type,
    lastResort: lastResort === true,
    quotes: read,
  };
}

const isPlainId = (id: unknown): id is string =>
  typeof id === 'string' && id !== '' && id.length <= PLAIN.idLength && !NOT_ASCII.test(id);

function plainAmount(amount: unknown): bigint | undefined {
  if (typeof amount === 'bigint') return amount >= 0n && amount < PLAIN.amount ? amount : undefined;
  return typeof amount === 'string' || typeof amount === 'number' ? readAmount(amount) : undefined;
}
