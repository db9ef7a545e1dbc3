import assert from 'node:assert/strict';
import { MAX_EVENTS } from '../../../shared/contract/events.ts';
import { DAY, MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { report } from '../../../shared/usecases/report.ts';
import { selectQuote } from '../../../shared/usecases/restrictions.ts';
import { checkAnswer } from '../checks/facts.ts';
import { checkSelection } from '../checks/selection.ts';
import { CHAINS, exclusiveOrder, orderFacts, SOLVERS, streamFacts, swapFacts } from './market.ts';

export const BURST = 4 * MINUTE;

/** Sends a request again and again until it is answered, as the contract tells a venue to. */
export async function send(world, events, backfill = false) {
  for (const event of events) world.records.noteSent(event, backfill);
  for (;;) {
    const { value, refusal } = await world.invoke('report', (context) => report(context, events, backfill));
    if (value) {
      for (const [i, event] of events.entries()) checkAnswer(world, event, value[i]);
      return;
    }
    assert.ok(!refusal || refusal.status === 503, `A sound request was refused: ${refusal?.message}`);
    world.note('request sent again');
    await world.scheduler.sleep(world.chance.between(1, 2 * SECOND));
  }
}

/** Asks which quote wins, and returns the answer if there was one. */
export async function auction(world, destinationChains) {
  const quotes = SOLVERS.map(({ solverId }) => ({
    quoteId: solverId,
    solverId,
    amount: BigInt(world.chance.between(1, 3)),
  }));
  const request = { destinationChains, swapType: 'exact-input', quotes };
  const askedAt = world.scheduler.now;
  const { value } = await world.invoke('select', (context) => selectQuote(context, request));
  if (value) checkSelection(world, request, askedAt, value);
  return value;
}

/** Plans a few minutes of simulated traffic from `start`, and returns its facts. `earlier` are facts to repeat. */
export function planBurst(world, name, start, earlier) {
  const { chance, scheduler } = world;
  const { between, odds, pick } = chance;
  const sometime = () => start + between(0, BURST);
  const failRates = new Map(SOLVERS.map((solver) => [solver, pick([0.1, 0.4, 0.7])]));
  const stories = (count, kind, tell, when = sometime) =>
    Array.from({ length: count }, (_, i) => {
      const solver = odds(0.7) ? SOLVERS[0] : SOLVERS[1];
      return tell(chance, solver, `${name}-${kind}${i}`, when(), failRates.get(solver));
    }).flat();

  const facts = [
    ...stories(between(8, 16), 'o', orderFacts),
    ...stories(between(0, 6), 'w', swapFacts),
    ...stories(between(0, 2), 's', streamFacts),
  ];
  // Progress comes in fits, so that orders are held and released.
  if (odds(0.4)) for (let i = 0; i < 3; i++) facts.push({ type: 'chain.indexed', chain: pick(CHAINS), at: sometime() });

  // Requests leave on a beat that the sweeps share, so that they meet. Any fact may be late, or come twice.
  const beat = pick([5, 15, 30]) * SECOND;
  const requests = new Map();
  for (const fact of [...facts, ...facts.filter(() => odds(0.2)), ...earlier.filter(() => odds(0.08))]) {
    const ready = Math.max(fact.at, start) + (odds(0.2) ? between(0, 2 * MINUTE) : 0);
    const slot = Math.ceil(ready / beat) * beat + between(0, 1);
    requests.set(slot, [...(requests.get(slot) ?? []), fact]);
  }
  for (const [slot, events] of requests) {
    scheduler.at(slot + between(0, pick([30, 1500])), async () => {
      await send(world, events);
      if (odds(0.5)) await auction(world, pick([[CHAINS[0]], [CHAINS[1]], CHAINS]));
    });
  }

  if (odds(0.3)) {
    const longAgo = () => start - pick([3 * MINUTE, DAY, 20 * DAY]) - between(0, MINUTE);
    const history = [...stories(3, 'old-o', orderFacts, longAgo), ...stories(2, 'old-w', swapFacts, longAgo)];
    scheduler.at(sometime(), () => send(world, history, true));
  }
  // A full request of openings does not fit one transaction, and neither does the sweep that judges them.
  if (odds(0.02)) {
    const at = sometime();
    const flood = Array.from({ length: MAX_EVENTS }, (_, i) =>
      exclusiveOrder(SOLVERS[0], `${name}-flood${i}`, at, CHAINS),
    );
    scheduler.at(at, () => send(world, flood));
  }
  return facts;
}
