import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addAddress } from '../../../shared/usecases/accounts/addresses.ts';
import { readOrder, readSwap } from '../../../shared/usecases/records/records.ts';
import { readReliability } from '../../../shared/usecases/records/reliability.ts';
import { readMaker } from '../../../shared/usecases/restrictions.ts';
import { contextOn } from '../../support/context.ts';
import { ARBITRUM, BASE, eventsOf, HOUR, RIVAL } from '../../support/events.ts';
import { memoryStorage } from '../../support/tables.ts';

const [MAIN, SPARE] = [`0x${'11'.repeat(20)}`, `0x${'22'.repeat(20)}`];
const AT = Date.UTC(2027, 0, 4) / 1000 - 300;
const acme = eventsOf('acme', MAIN, () => AT);

/** Reports facts with sweeps in between, and lets every wait run out. */
async function play(facts, sweepEvery) {
  const { context, report, wait } = contextOn((await memoryStorage()).table);
  for (const account of [MAIN, SPARE])
    await addAddress(context, 'acme', { account, chain: ARBITRUM }, { key: { id: 'test' } });
  for (const [i, fact] of facts.entries()) {
    await report([fact]);
    if (i % sweepEvery === sweepEvery - 1) await wait(HOUR);
  }
  await wait(HOUR);
  return context;
}

/** The same facts twice: as given, and shuffled with repeats. */
const withDisorder = (facts) =>
  facts.chain((given) =>
    fc.tuple(
      fc.constant(given),
      fc.shuffledSubarray([...given, ...given], { minLength: given.length * 2 }),
      fc.integer({ min: 1, max: 5 }),
    ),
  );
const maybe = (arbitrary) => fc.option(arbitrary, { freq: 3 });
const verdictOf = ({ outcome, reason }) => ({ outcome, reason });

test("neither order of arrival nor repetition changes an order's final outcome, or its count", async () => {
  const fill = maybe(
    fc.record({ filler: fc.constantFrom(MAIN, SPARE, RIVAL), at: fc.constantFrom(AT, AT + 60, AT + 61, AT + 91) }),
  );
  const facts = fc
    .tuple(fc.boolean(), fc.boolean(), fc.boolean(), fill, fill)
    .map(([exclusive, two, refunded, ...fills]) => {
      const outputs = two ? [{ chain: ARBITRUM }, { chain: BASE }] : [{ chain: BASE }];
      const order = acme.open(BASE, { orderId: 'o', outputs, exclusiveFor: exclusive ? MAIN : null });
      const filled = fills.map((fields, outputIndex) => fields && acme.fill(order, { ...fields, outputIndex }));
      return [order, ...filled, refunded && acme.refund(order)].filter(Boolean);
    });
  const result = async (context) => [
    verdictOf(await readOrder(context, 'o')),
    (await readReliability(context, 'acme')).longTermMisses,
  ];
  await fc.assert(
    fc.asyncProperty(withDisorder(facts), async ([given, shuffled, sweepEvery]) => {
      expect(await result(await play(shuffled, sweepEvery))).toEqual(await result(await play(given, 99)));
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("nor a swap's final outcome, or its maker's status", async () => {
  const offer = acme.offer({ swapId: 's' });
  const submitted = fc
    .tuple(fc.constantFrom(1, 10, 11), fc.boolean())
    .map(([after, tampered]) => acme.answer(offer, 'submitted', after, { tampered }));
  const endings = fc.subarray(['confirmed', 'failed', 'expired'].map((verb) => acme.answer(offer, verb, 12)));
  const streams = fc.subarray(
    [
      ['connected', -9],
      ['disconnected', -5],
      ['connected', -5],
      ['connected', 5],
      ['disconnected', 7],
    ].flatMap(([verb, after]) => ['a', 'b'].map((streamId) => acme.stream(verb, streamId, { at: AT + after }))),
    { maxLength: 5 },
  );
  const facts = fc.tuple(maybe(submitted), endings, streams).map((parts) => [offer, ...parts.flat().filter(Boolean)]);
  const result = async (context) => [verdictOf(await readSwap(context, 's')), await readMaker(context, 'acme')];
  await fc.assert(
    fc.asyncProperty(withDisorder(facts), async ([given, shuffled, sweepEvery]) => {
      expect(await result(await play(shuffled, sweepEvery))).toEqual(await result(await play(given, 99)));
    }),
    { seed: 1, numRuns: 150 },
  );
});
