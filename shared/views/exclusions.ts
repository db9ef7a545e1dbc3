import type { ExcludedAnswer } from '../contract/answer-fields.ts';
import { byReason, excludedInside, totalOf } from '../rules/operator/exclusions.ts';
import type { Horizon } from '../rules/scopes/counts.ts';
import type { Exclusions } from '../store/kinds/exclusions.ts';
import { grouped, plural, someOf, timeInWords } from './words.ts';

export const excludedView = (stored: Exclusions | undefined, horizon: Horizon, now: number): ExcludedAnswer =>
  byReason(excludedInside(stored?.counts ?? [], horizon, now));

/** Such as `40 swaps excluded (25 failed on chain, 15 tampered)`, or nothing if none is. */
export function excludedInWords(excluded: ExcludedAnswer = [], noun: 'order' | 'swap'): string | undefined {
  if (excluded.length === 0) return undefined;
  const reasons = excluded.map(({ reason, count }) => `${grouped(count)} ${reason.replaceAll('_', ' ')}`);
  return `${plural(totalOf(excluded), noun)} excluded (${someOf(reasons)})`;
}

export interface MostlyExcluded {
  solverId: string;
  from: number;
  /** All of its orders since then. */
  orders: number;
  reasons: ExcludedAnswer;
}

const LIKELY_MISTAKES: Record<string, string> = {
  withdrawn:
    'Unless the venue withdrew them, no deposit was found: check how it works out order ids, and the inputSettler that it reports.',
  no_quote: 'Report each order with the quote that it was built from.',
  quote_expired: "Check the quotes' expiresAt, the orders' times and the venue's clock.",
  window_too_short: "Check the orders' at and exclusiveUntil, the quotes' issuedAt and the venue's clock.",
  input_mismatch: "Check that an order's inputAmount and its quote's are in the same units.",
  output_mismatch: "Check that a quote lists the same chains, tokens and units as its order's outputs.",
  unsupported: 'Check that each destination is watched, and that outputs have their hash and a settler that is read.',
  contradicted: 'Check that order ids are not reused, and that fills have the right time and output.',
  unfillable: 'Check the tokens and recipients that the venue reports.',
};

export function explainMostlyExcluded({ solverId, from, orders, reasons }: MostlyExcluded): string {
  const { reason = '', count = 0 } = reasons[0] ?? {};
  return [
    `${grouped(totalOf(reasons))} of the ${plural(orders, 'order')} of ${solverId} since ${timeInWords(from)} are excluded, so they cannot pause it.`,
    `The commonest reason is ${reason}, with ${grouped(count)}.`,
    LIKELY_MISTAKES[reason] ?? [],
    `To see them, run: fillwatch orders ${solverId} --reason ${reason}`,
  ]
    .flat()
    .join(' ');
}
