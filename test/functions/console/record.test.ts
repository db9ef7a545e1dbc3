import { expect, test } from 'vitest';
import { timeInWords } from '../../../shared/views/words.ts';
import { withReader } from '../../shared/usecases/reader/support.ts';
import { ARBITRUM, BASE, DAY, HOUR, MINUTE, RIVAL } from '../../support/events.ts';
import { onBothTables } from '../../support/tables.ts';
import { idsOn, pauseOnArbitrum, signedIn, startSignedIn as start } from './visitor.ts';

test('Reputation follows a chain from its last allowed miss through pause and trial', async () => {
  const { fillwatch, acme, textAt } = await start();
  await fillwatch.report(acme.filled(20, BASE), acme.missed(2));
  expect(await textAt()).toContain('Arbitrum Active 2 0 (0%) 2 (2 allowed) 2 The next miss may pause it');

  await fillwatch.report(acme.missed(1));
  await fillwatch.wait(20 * MINUTE);
  const paused = await textAt();
  expect(paused).toMatch(/Paused on Arbitrum Missed 3 of 3 orders; the limit was 2 misses\. .* Ends in 40 minutes/);
  expect(paused).toContain('Base Active 20 20 (100%) 0 (4 allowed) 0 Room for 4 more misses');

  await fillwatch.wait(40 * MINUTE);
  await fillwatch.report(acme.filled(4), acme.open());
  const onTrial = await textAt();
  expect(onTrial).toContain('It passes after 16 more orders filled on time.');
  expect(onTrial).toContain('4 of 20 fills 2 of 3 slots free');
});

test('the chart gives each day in words, and marks pauses that were not voided', async () => {
  const { fillwatch, acme, visitor } = await start();
  const { pause } = await pauseOnArbitrum(fillwatch, acme);
  await fillwatch.wait(2 * DAY);
  await fillwatch.report(acme.filled(2, BASE), acme.open(BASE));
  const days = async () =>
    [...(await visitor.get('/console')).html.matchAll(/<title>\d+ \w+: ([^<]+)/g)].map(([, day]) => day);

  expect(await days()).toHaveLength(28);
  expect((await days()).slice(-3)).toEqual([
    '20 filled, 3 missed, 0 other; paused: Arbitrum',
    '0 filled, 0 missed, 0 other',
    '2 filled, 0 missed, 1 other',
  ]);
  await fillwatch.admin('POST', `/solvers/acme/pauses/${pause.id}/void`, { note: 'Our fault' });
  expect((await days()).at(-3)).toBe('20 filled, 3 missed, 0 other');
});

test('a pause in shadow mode is marked as not enforced wherever it shows', async () => {
  const { fillwatch, acme, textAt } = await start();
  const { pause } = await pauseOnArbitrum(fillwatch, acme);
  const marked = () =>
    Promise.all(
      ['', '/pauses', `/pauses/${pause.id}`].map(async (path) => (await textAt(path)).includes('Not enforced')),
    );
  expect(await marked()).toEqual([false, false, false]);
  await fillwatch.admin('PUT', '/shadow', { enabled: true, note: 'Watching' });
  expect(await marked()).toEqual([true, true, true]);
  expect(await textAt(`/pauses/${pause.id}`)).toContain('no quote is skipped for it');
});

onBothTables('history', (storage) => {
  test('paging keeps its filters and shows each order once', async () => {
    const { fillwatch, acme, visitor } = await start({ storage });
    const wanted = acme.filled(7);
    await fillwatch.report(wanted, acme.filled(3, BASE), acme.missed(1));
    const pages = [];
    for (let path = `/console/orders?outcome=filled&chain=${ARBITRUM}&limit=3`; path; ) {
      const page = await visitor.get(path);
      pages.push(idsOn(page));
      path = page.links.find((link) => link.includes('cursor='));
    }
    expect(pages.map((ids) => ids.length)).toEqual([3, 3, 1]);
    expect(pages.flat().toReversed()).toEqual([...new Set(wanted.map(({ orderId }) => orderId))]);
    expect((await visitor.get('/console/orders?cursor=forged')).status).toBe(400);
  });
});

test("an order's timeline puts its facts on either side of the window's end", async () => {
  const { fillwatch, acme, textAt } = await start();
  const order = acme.open(ARBITRUM, { outputs: [{ chain: ARBITRUM }, { chain: BASE }] });
  await fillwatch.wait(2 * MINUTE);
  await fillwatch.report(
    order,
    acme.fill(order, { at: order.at + 60.25, outputIndex: 1, filler: RIVAL }),
    acme.fill(order, { at: order.at + 60 }),
  );
  const text = await textAt(`/order?id=${order.orderId}`);
  expect(text).toContain('Missed filled_by_other Someone else filled');
  expect(text).toMatch(
    /Quote issued .* Opened on Ethereum .* Output 0 filled by the solver .* Window ended .* Output 1 filled by someone else .* 0\.25 seconds after the window/,
  );
});

test('an order says which output is unfilled and where, and hints at registering a filler', async () => {
  const { fillwatch, acme, visitor } = await start();
  const outputs = [ARBITRUM, BASE].map((chain, i) => ({
    chain,
    token: `0x${String(i + 1).repeat(40)}`,
    amount: `${i + 7}00`,
  }));
  const [half, lost] = [acme.open(ARBITRUM, { outputs }), acme.open()];
  await fillwatch.report(half, acme.fill(half), lost, acme.fill(lost, { filler: RIVAL }));
  await fillwatch.wait(HOUR);

  const page = await visitor.get(`/console/order?id=${half.orderId}`);
  expect(page.text).toContain('Not filled: output 1 on Base.');
  expect(page.text).toContain(`0 Arbitrum ${outputs[0].token} 700 Filled 1 Base ${outputs[1].token} 800 Not filled`);
  expect(page.links).not.toContain('/console/settings/register');
  const hinted = await visitor.get(`/console/order?id=${lost.orderId}`);
  expect(hinted.text).toContain(`had not registered ${RIVAL}`);
  expect(hinted.links).toContain('/console/settings/register');
});

test('a withdrawal, a refused fill and outputs that were not quoted are shown', async () => {
  const { fillwatch, acme, textAt } = await start();
  const [withdrawn, contradicted, plain] = [acme.open(), acme.open(), acme.open()];
  const output = { chain: ARBITRUM, token: RIVAL, amount: '100' };
  const greedy = { ...plain, outputs: [{ ...output, amount: '200' }], quote: { ...plain.quote, outputs: [output] } };
  await fillwatch.report(
    [withdrawn, { type: 'order.withdrawn', orderId: withdrawn.orderId, at: fillwatch.now(), detail: 'Reorganised' }],
    [contradicted, acme.fill(contradicted, { filler: RIVAL }), acme.fill(contradicted)],
    greedy,
  );
  const textOf = ({ orderId }) => textAt(`/order?id=${orderId}`);
  expect(await textOf(withdrawn)).toMatch(/Excluded withdrawn .* Withdrawn by the venue .* Reorganised/);
  expect(await textOf(contradicted)).toMatch(
    new RegExp(`Excluded contradicted .* could not be recorded .* From ${acme.address}`),
  );
  expect(await textOf(greedy)).toMatch(/Excluded output_mismatch .* 200 Not filled What was quoted .* 100/);
});

test.each([
  ['after', { outputIndex: 1 }, 'output 1'],
  ['before', { outputIndex: 1 }, 'output 1'],
  ['after', { outputHash: 'other' }, 'output other'],
])('an own fill of no output, reported %s the opening, is shown on the miss (%#)', async (when, output, name) => {
  const { fillwatch, acme, textAt } = await start();
  const order = acme.open();
  const fills = [
    acme.fill(order, { outputIndex: 2, filler: RIVAL }),
    acme.fill(order, { ...output, txHash: '0xfeed' }),
  ];
  await fillwatch.report(when === 'after' ? [order, fills] : [fills, order]);
  await fillwatch.wait(15 * MINUTE);
  const text = await textAt(`/order?id=${order.orderId}`);
  expect(text).toMatch(
    new RegExp(`Missed not_filled .* refused. It names ${name}, which this order does not have.* 0xfeed`),
  );
  expect(text).not.toContain(RIVAL);

  await fillwatch.report(acme.fill(order));
  expect(await textAt(`/order?id=${order.orderId}`)).toContain('Filled on_time');
});

test('an order that waits for a stalled indexer says so in its headline', async () => {
  const { fillwatch, acme, textAt } = await start();
  const order = acme.open();
  await fillwatch.report({ type: 'chain.indexed', chain: ARBITRUM, at: fillwatch.now() }, order);
  await fillwatch.wait(HOUR);
  const text = await textAt(`/order?id=${order.orderId}`);
  expect(text).toMatch(/Waiting for the indexer on Arbitrum .* not judged until Arbitrum has been read to/);
  expect(text).not.toContain('makes the order a miss');
});

test('an excused order names its blackout from start to end, threatens no miss, and can be filtered for', async () => {
  const { fillwatch, acme, visitor, textAt } = await start();
  const [rival, order, from] = [await fillwatch.solver('rival'), acme.open(), fillwatch.now()];
  await fillwatch.report(
    order,
    rival.open(),
    acme.missed(1, BASE),
    acme.open(BASE, { outputs: [{ chain: BASE, hasCall: true }] }),
  );
  await fillwatch.wait(14 * MINUTE);
  await fillwatch.report(acme.filled(1));
  await fillwatch.wait(MINUTE);

  const text = await textAt(`/order?id=${order.orderId}`);
  const [began, ended] = [from - 15 * MINUTE, from + 14 * MINUTE].map((at) => timeInWords(at * 1000));
  expect(text).toContain(`excused by a blackout on Arbitrum from ${began} to ${ended}`);
  expect(text).not.toContain('makes the order a miss');
  const list = await visitor.get('/console/orders?reason=excused');
  expect(idsOn(list)).toEqual([order.orderId]);
  expect(list.html).toMatch(/<option value="excused" selected/);
});

test('orders that a reader finds filled, on time, late and by a rival, or never, show so on every page', async () => {
  const { fillwatch, acme, chain } = await withReader();
  const visitor = await signedIn(fillwatch, acme);
  const [onTime, late, taken, unfilled] = [
    await chain.open(),
    await chain.open(),
    await chain.open(),
    await chain.open(),
  ];
  await fillwatch.wait(10);
  onTime.fill();
  chain.fill(taken.orderId, taken.output, RIVAL);
  await fillwatch.wait(80);
  late.fill();
  await fillwatch.wait(3 * MINUTE);
  chain.fault = () => ({ status: 503 });
  await fillwatch.wait(15 * MINUTE);

  const textOf = async ({ orderId }) => (await visitor.get(`/console/order?id=${orderId}`)).text;
  const [{ txHash }] = (await onTime.read()).fills;
  expect(await textOf(onTime)).toMatch(
    new RegExp(
      `Filled on_time .* Filled by the solver \\+10 seconds .* From ${acme.address} Transaction ${txHash}`,
      'i',
    ),
  );
  expect(await textOf(late)).toMatch(/Neutral filled_late .* 30 seconds after the window/);
  expect(await textOf(taken)).toMatch(new RegExp(`Missed filled_by_other .* had not registered ${RIVAL}`, 'i'));
  expect(await textOf(unfilled)).toContain('Waiting for the indexer on Arbitrum');

  chain.fault = undefined;
  await fillwatch.wait(5 * MINUTE);
  expect(await textOf(unfilled)).toContain('Missed not_filled');
  expect((await visitor.get('/console')).text).toContain('Arbitrum Active 4 1 (25%) 2 (2 allowed)');
  expect(idsOn(await visitor.get('/console/orders?outcome=missed'))).toEqual([unfilled.orderId, taken.orderId]);
});

test('a suspended maker sees its fill rate, and the swaps behind the suspension', async () => {
  const { fillwatch, acme, visitor, textAt } = await start({ policy: { breaker: { enabled: true } } });
  const late = acme.offer({ at: fillwatch.now() - 20 });
  await fillwatch.report(
    acme.stream('connected'),
    acme.confirmed(4),
    acme.unanswered(5),
    late,
    acme.answer(late, 'submitted', 12),
  );
  expect(await textAt()).toMatch(
    /Streaming quotes suspended Filled 4 of 10 swaps .* Status Suspended .* Fill rate 40%/,
  );
  expect(idsOn(await visitor.get(`/console/pauses/${(await acme.pauses())[0].id}`), 'swap')).toHaveLength(6);
  expect(await textAt(`/swap?id=${late.swapId}`)).toMatch(/Offered .* Last-look deadline .* Answered 2 seconds late/);
});
