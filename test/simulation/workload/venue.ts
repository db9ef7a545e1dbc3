import assert from 'node:assert/strict';
import { SECOND } from '../../../shared/rules/time.ts';
import { report } from '../../../shared/usecases/report.ts';
import { selectQuote } from '../../../shared/usecases/restrictions.ts';
import { checkAnswers } from '../checks/answers.ts';
import { checkSelection } from '../checks/selection.ts';
import { SEGMENTS, SOLVERS } from './market.ts';

/** Sends a request again and again until it is answered, as the contract tells a venue to. What failed is set aside. */
export async function send(world, events, backfill = false) {
  for (const event of events) world.records.noteSent(event, backfill);
  const sentAt = world.scheduler.now;
  for (;;) {
    const { value, refusal } = await world.invoke('report', (context) => report(context, events, backfill));
    const results = value ?? refusal?.details?.results;
    if (results) return checkAnswers(world, events, results, { sentAt, httpStatus: refusal?.status ?? 200 });
    assert.ok(!refusal || refusal.status === 503, `A sound request was refused: ${refusal?.message}`);
    world.note('request sent again');
    await world.scheduler.sleep(world.chance.between(1, 2 * SECOND));
  }
}

/** The fewer solvers bid, the likelier it is that all of them are skipped. */
export const auctionOf = (
  { between, odds, pick },
  destinationChains,
  solvers = SOLVERS.slice(0, pick([1, 2, 2, 3])),
) => ({
  destinationChains,
  segment: pick([undefined, SEGMENTS[0], ...SEGMENTS]),
  swapType: 'exact-input',
  quotes: solvers.map(({ solverId }) => ({ quoteId: solverId, solverId, amount: BigInt(between(1, 3)) })),
  lastResort: odds(0.4),
});

/** Asks which quote wins, and returns the answer if there was one. */
export async function auction(world, request) {
  const askedAt = world.scheduler.now;
  const { value } = await world.invoke('select', (context) => selectQuote(context, request));
  if (value) checkSelection(world, request, askedAt, value);
  return value;
}
