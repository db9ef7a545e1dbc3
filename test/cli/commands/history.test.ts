import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { parse as parseCsv } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { orders } from '../../../shared/store/kinds/orders.ts';
import { ARBITRUM, BASE, DAY, eventsOf, HOUR, iso, MINUTE, RIVAL, randomHex, repeat } from '../../support/events.ts';
import { START, startFillwatch } from '../../support/fillwatch.ts';
import { replayed } from '../backtest/replayed.ts';
import { historyFile, jsonLines, operatorOf, scratch, shell } from '../command.ts';

const venueOf = ({ url, keys }) => shell({ FILLWATCH_URL: url, VENUE_API_KEY: keys.venue });
const solversOf = async (service) => (await service.venue('GET', '/solvers')).data;

describe('import', () => {
  it("takes a simulated market with a venue's key, pauses nobody, and counts a second run as duplicates", async () => {
    const service = await startFillwatch();
    const [cli, file] = [venueOf(service), scratch('market.jsonl')];
    await cli.ok('simulate', '--events', '2500', '--days', '1', '--end', iso(START), '--out', file);
    expect(await cli.json('import', file)).toMatchObject({ events: 2500, recorded: 2500, backfill: true, unowned: 0 });
    await service.wait(HOUR);
    const dead = await service.venue('GET', '/solvers/sim-dead-1/reliability');
    expect(dead.solver.misses).toBeGreaterThan(dead.solver.allowedMisses);
    expect((await service.venue('GET', '/solvers/sim-dead-1/reliability/pauses')).data).toEqual([]);
    expect(await cli.ok('import', file)).toMatch(/Recorded +0\nDuplicates +2,500\n/);
  });

  it('pauses with --live', async () => {
    const service = await startFillwatch();
    const acme = await service.solver();
    const output = await venueOf(service).ok('import', historyFile(acme.missed(3)), '--live');
    expect(output).toContain('A halt is found only in the last 48 hours. Declare an incident');
    expect(await acme.skipped()).toBe('paused');
  });

  it('sends nothing from a file with a bad line, or with one in the future', async () => {
    const service = await startFillwatch();
    const acme = eventsOf('acme', randomHex(20), service.now);
    const good = acme.confirmed(50);
    const cli = venueOf(service);
    expect(await cli.refused('import', scratch('bad.jsonl', `${jsonLines(good)}{}`))).toContain('line 151: type');
    const ahead = historyFile(acme.offer({ at: START + HOUR }), good);
    expect(await cli.refused('import', ahead)).toContain('line 1: at: is in the future');
    expect(await solversOf(service)).toEqual([]);
    expect(service.metrics.EventsRecorded).toBeUndefined();
  });

  it('sends nothing from a file with excuses that its key cannot make', async () => {
    const service = await startFillwatch();
    const [opened, refund] = eventsOf('acme', randomHex(20), service.now).missed(1);
    const cli = shell({ FILLWATCH_URL: service.url, FILLWATCH_API_KEY: service.keys.venue });
    expect(await cli.refused('import', historyFile({ ...opened, excused: true }, refund))).toContain("operator's key");
    expect(service.metrics.EventsRecorded).toBeUndefined();
  });

  it('says what was ignored, and exits with 2', async () => {
    const service = await startFillwatch();
    const acme = eventsOf('acme', randomHex(20), service.now);
    const [opened, fill] = acme.filled(1);
    const file = historyFile(opened, fill, fill, { ...fill, filler: RIVAL }, acme.offer({ at: START - 29 * DAY }));
    const { code, stdout } = await venueOf(service).run('import', file, '--json', '--no-infer');
    expect(code).toBe(2);
    expect(JSON.parse(stdout)).toMatchObject({ recorded: 2, duplicates: 1, conflicts: 1, tooOld: 1, unowned: 1 });
    expect(JSON.parse(stdout).problems).toEqual([{ line: 4, message: expect.stringContaining('filler was') }]);
  });

  it('stops, and exits with 1, when the service stops taking events', async () => {
    const service = await startFillwatch();
    const file = historyFile(eventsOf('acme', randomHex(20), service.now).confirmed(1000));
    // The key stops working once the first request is stored.
    service.context.metrics.add = () => {
      for (const cached of service.context.keyCache.values()) cached.key = { ...cached.key, role: 'solver' };
    };
    const { code, stdout } = await venueOf(service).run('import', file);
    expect(code).toBe(1);
    expect(stdout).toMatch(/Recorded +100\n.*Not delivered +2,900\n.*x-api-key.*stopped early/s);
  });

  it("registers no address without an operator's key, and takes none from another solver", async () => {
    const service = await startFillwatch();
    const acme = await service.solver();
    const file = historyFile(acme.filled(1, ARBITRUM, { registeredTo: 'other' }));
    expect(await venueOf(service).refused('import', file)).toContain('--events-only');
    expect(await operatorOf(service).refused('import', file)).toContain('registered to another solver than other');
    expect(await venueOf(service).json('import', file, '--events-only')).toMatchObject({ recorded: 2 });
  });

  const COLUMNS =
    'order_id,opened_at,origin_chain,destination_chain,solver,exclusive_for,exclusive_until,filled_at,filler';
  const tableOf = (rows) => scratch('orders.csv', [COLUMNS, ...rows].join('\n'));
  const filledAfter = (seconds) =>
    tableOf(repeat(3, (i) => [i, START - HOUR, 1, 42161, 'acme', '', '', START - HOUR + seconds, RIVAL]));

  it.each([
    ['fills on time', 20, { fills: 3, misses: 0 }],
    ['always fills late', 100, { fills: 0, misses: 0 }],
  ])('stops at an unregistered address that %s, and gives a command that registers it', async (_, after, counts) => {
    const [service, file] = [await startFillwatch(), filledAfter(after)];
    const said = await venueOf(service).refused('import', file);
    expect(service.metrics.EventsRecorded).toBeUndefined();
    await operatorOf(service).ok(.../^ +fillwatch (.*)/m.exec(said)[1].split(' '));
    await venueOf(service).ok('import', file);
    expect((await service.venue('GET', '/solvers/acme/reliability')).solver).toMatchObject({ orders: 3, ...counts });
  });

  it("goes on if told that such an address is a rival's, and stops at one that would own orders", async () => {
    const service = await startFillwatch();
    await venueOf(service).ok('import', filledAfter(20), '--no-infer');
    expect(await service.venue('GET', '/orders/0')).toMatchObject({ reason: 'taken_by_other' });
    const exclusive = historyFile(eventsOf('other', RIVAL, service.now).open());
    expect(await venueOf(service).refused('import', exclusive)).toContain(`addresses add other ${RIVAL}`);
  });

  it.each([[[]], [['--live']]])('requires quotes as a backtest does, and of no live order: %j', async (options) => {
    const service = await startFillwatch();
    const acme = await service.solver();
    const row = (id, solver) => [id, START - HOUR + id, 1, 42161, solver, acme.address, START, '', ''];
    await venueOf(service).ok('import', tableOf([row(1, 'acme'), row(2, '')]), ...options);
    expect(await service.venue('GET', '/orders/2')).toMatchObject({ reason: 'no_quote' });
    expect(await service.report(acme.open(ARBITRUM, { quote: undefined }))).toMatchObject([{ reason: 'waiting' }]);
  });
});

describe('export', () => {
  it('keeps the file after a misspelt solver or a reversed span', async () => {
    const service = await startFillwatch();
    const [cli, file] = [venueOf(service), scratch('history.jsonl', 'kept')];
    await service.report(eventsOf('acme', RIVAL, service.now).offer());
    expect(await cli.refused('export', '--solver', 'acne', '--out', file)).toContain('no solver acne');
    expect(await cli.refused('export', '--from', iso(START), '--to', iso(START - 1), '--out', file)).toContain('--to:');
    expect(readFileSync(file, 'utf8')).toBe('kept');
  });

  it('exports, imports and shows ids that a URL would take for something else', async () => {
    const [source, target] = [await startFillwatch(), await startFillwatch()];
    const ids = ['.', '..', '-', 'a/b?c#d', '%41'];
    const of = (solverId) => eventsOf(solverId, RIVAL, source.now);
    await source.report(['.', '..', '-'].map((id) => of(id).offer({ swapId: id })));
    await source.admin('POST', '/solvers/-/addresses?id=..', { account: RIVAL, chain: 1 });
    await source.report(ids.map((orderId) => of('..').open(ARBITRUM, { orderId })));

    const file = scratch('history.jsonl');
    await venueOf(source).ok('export', '--out', file);
    expect(await operatorOf(target).json('import', file)).toMatchObject({ recorded: 8, addressesRegistered: 1 });
    expect(await venueOf(target).json('order', '.')).toMatchObject({ orderId: '.', solverId: '..' });
  });

  /** An order or a swap for every reason that a solver's can have. */
  async function everyOutcome(service) {
    const [acme, second] = [await service.solver(), randomHex(20)];
    await service.admin('POST', '/solvers/acme/addresses', { account: second, chain: 1 });
    const then = START - 5 * MINUTE;
    const open = (fields = {}) => acme.open(ARBITRUM, { at: then, ...fields });
    const toAll = { exclusiveFor: undefined };
    const filled = (order, fields = {}) => [order, acme.fill(order, { txHash: randomHex(32), ...fields })];
    const answered = (verb, after, fields = {}, swap = acme.offer({ at: then })) => [
      swap,
      acme.answer(swap, verb, after, fields),
    ];
    const [excused, excusedSwap, twoOutputs] = [
      open(),
      acme.offer({ at: then }),
      open({ outputs: [{ chain: 10 }, { chain: BASE }] }),
    ];
    const [withdrawn, usurped, misdated] = [open(), open(), open()];
    const asset = { chain: BASE, token: randomHex(20), amount: '100' };
    const asking = (amount, outputs = [{ ...asset, amount, settler: RIVAL, hash: randomHex(32) }]) =>
      open({ outputs, quote: { ...open().quote, outputs: [asset] } });
    const byHash = asking('100');
    await service.report(
      // It counts, since it is recorded before any quote. The next is dated earlier, and does not.
      filled(open({ quote: undefined, at: then + 1 })),
      [filled(byHash, { outputHash: byHash.outputs[0].hash }), filled(open({ quote: undefined, at: then - 1 }))],
      [
        asking('106'),
        asking(
          '100',
          repeat(40, () => asset),
        ),
      ],
      [withdrawn, { type: 'order.withdrawn', orderId: withdrawn.orderId, at: then + 9, detail: 'Reorganised' }],
      [
        filled(usurped, { filler: RIVAL, at: then + 9 }),
        acme.fill(usurped, { filler: second }),
        filled(misdated, { at: 0 }),
      ],
      filled(open({ quote: { ...open().quote, solverId: 'rival', exclusiveFor: acme.address } })),
      [filled(open()), filled(open(toAll)), filled(open(), { filler: second })],
      [filled(open(), { filler: RIVAL }), filled(open(toAll), { filler: RIVAL }), filled(open(), { at: then + 90 })],
      [filled(twoOutputs), acme.fill(twoOutputs, { outputIndex: 1 }), acme.missed(1), open(), excused],
      [open({ outputs: [{ chain: 1, hasCall: true }] }), open({ outputs: repeat(40, () => ({ chain: 1 })) })],
      [open({ inputAmount: '1' }), open({ exclusiveUntil: then + 1 })],
      [acme.confirmed(1), acme.unanswered(1), answered('submitted', 1), answered('submitted', 11), excusedSwap],
      [answered('submitted', 1, { transaction: 'garbage' }), answered('failed', 2, { detail: 'slip\u2028page\x9b' })],
      [answered('submitted', 1, { unsigned: true }), answered('withdrawn', 2, { detail: 'Taker left' })],
      answered('confirmed', 2, { txHash: 'signature' }),
      { type: 'stream.connected', solverId: 'acme', streamId: 'lost', at: then - 1, leaseSeconds: 30 },
      acme.offer({ at: then, streamId: 'lost' }),
    );
    await service.wait(HOUR);
    await service.admin('POST', '/excused-orders', { orderId: excused.orderId, note: 'Ours' });
    await service.admin('POST', '/excused-swaps', { swapId: excusedSwap.swapId, note: 'Ours' });
  }

  async function verdicts(service) {
    const lists = ['orders', 'swaps'].map((list) => service.venue('GET', `/solvers/acme/${list}`));
    return (await Promise.all(lists))
      .flatMap(({ data }) => data)
      .map(({ orderId, swapId, outcome, reason }) => ({ id: orderId ?? swapId, outcome, reason }));
  }

  it('gives an empty service, and a backtest, the same outcomes', async () => {
    const [source, target] = [await startFillwatch(), await startFillwatch()];
    await everyOutcome(source);
    const expected = await verdicts(source);
    expect(new Set(expected.map(({ reason }) => reason)).size).toBe(24);

    const file = scratch('history.jsonl');
    await venueOf(source).ok('export', '--out', file);
    expect(await operatorOf(target).json('import', file)).toMatchObject({
      addressesRegistered: 2,
      excused: 3,
      refusedAgain: 2,
      conflicts: 0,
    });
    await target.wait(HOUR);
    const carried = expected.map((each) => (each.reason === 'venue_lost' ? { ...each, reason: 'excused' } : each));
    expect(await verdicts(target)).toEqual(carried);
    expect(await venueOf(target).ok('export')).toBe(readFileSync(file, 'utf8'));

    const count = (...outcomes) => expected.filter(({ outcome }) => outcomes.includes(outcome)).length;
    expect((await replayed(file, { until: START + HOUR })).totals).toMatchObject({
      deals: expected.length,
      fills: count('filled'),
      misses: count('missed', 'unfilled'),
    });
  });

  it('writes a table that an empty service and a backtest read back with the same misses', async () => {
    const [source, target] = [await startFillwatch(), await startFillwatch()];
    await everyOutcome(source);
    const expected = (await source.venue('GET', '/solvers/acme/orders')).data;
    const file = scratch('orders.csv');
    await venueOf(source).ok('export', '--out', file);
    const rows = parseCsv(readFileSync(file), { columns: true });
    const byId = (list) => Object.fromEntries(list.map((one) => [one.order_id ?? one.orderId, one.reason]));
    expect(byId(rows)).toEqual(byId(expected));

    expect(await operatorOf(target).json('import', file)).toMatchObject({
      conflicts: 0,
      ignored: ['outcome', 'reason'],
    });
    await target.wait(HOUR);
    const imported = byId((await target.venue('GET', '/solvers/acme/orders')).data);
    const [judged, misses] = [(one) => one.outcome !== 'excluded', expected.filter((one) => one.outcome === 'missed')];
    expect(imported).toMatchObject(byId(expected.filter(judged)));
    expect((await target.venue('GET', '/solvers/acme/orders?outcome=missed')).data).toHaveLength(misses.length);
    expect((await replayed(file, { until: START + HOUR })).totals).toMatchObject({
      deals: rows.length,
      misses: misses.length,
    });
  });

  it('keeps ids as text in a table, and reads them back as they were', async () => {
    const [source, target] = [await startFillwatch(), await startFillwatch()];
    const ids = ['=1+1', "'=1", "'a", '@a', ' =2', 'a,"b";=c', 'NULL', '7.0', '1E+5', '\\xab', 'é '];
    const solver = eventsOf('-1', RIVAL, source.now);
    await source.report(ids.map((orderId) => solver.open(ARBITRUM, { orderId, exclusiveFor: undefined })));
    const file = scratch('orders.csv.gz');
    await venueOf(source).ok('export', '--out', file);
    const table = await venueOf(source).ok('export', '--format', 'csv');
    expect(gunzipSync(readFileSync(file)).toString()).toBe(table);
    expect(parseCsv(table).flat()).not.toContainEqual(expect.stringMatching(/^\s*[-=+@]/));

    await venueOf(target).ok('import', file);
    const { data } = await target.venue('GET', '/solvers/-1/orders');
    expect(data.map(({ orderId }) => orderId).sort()).toEqual(ids.toSorted());
  });

  it("carries a blackout's excuse, which holds unless the policy has no blackouts", async () => {
    const [source, target] = [await startFillwatch(), await startFillwatch()];
    const [acme, other] = [await source.solver(), await source.solver('other')];
    await source.report([acme, other].map((solver) => [solver.open(), solver.open(BASE)]));
    await source.wait(HOUR);
    await source.report(acme.filled(1));
    await source.wait(HOUR);
    const reasons = async (service) => (await verdicts(service)).map(({ reason }) => reason).sort();
    expect(await reasons(source)).toEqual(['excused', 'excused', 'on_time']);

    const file = scratch('history.jsonl');
    await venueOf(source).ok('export', '--out', file);
    // By then the target can find no blackout for itself.
    await target.wait(3 * DAY);
    await operatorOf(target).ok('import', file);
    await target.wait(HOUR);
    expect(await reasons(target)).toEqual(['excused', 'excused', 'on_time']);
    expect(await venueOf(target).ok('export')).toBe(readFileSync(file, 'utf8'));

    const policy = { orders: { holdInBlackouts: false } };
    const strict = await startFillwatch({ policy });
    await strict.wait(2 * HOUR);
    await operatorOf(strict).ok('import', file);
    await strict.wait(HOUR);
    expect(await reasons(strict)).toEqual(['not_filled', 'not_filled', 'on_time']);
    expect((await replayed(file, { policy })).totals.misses).toBe(4);
  });

  it('excuses an order that an incident covers while it is still pending', async () => {
    const service = await startFillwatch();
    await service.report((await service.solver()).open());
    await service.admin('POST', '/incidents', { from: iso(START - MINUTE), note: 'Ours' });
    expect(JSON.parse(await venueOf(service).ok('export'))).toMatchObject({ excused: true });
  });

  it('writes a table that can be read back, whatever dates the service was given', async () => {
    const service = await startFillwatch();
    const acme = await service.solver();
    const order = acme.open();
    await service.report(order, acme.fill(order, { at: START - 2 * HOUR }));
    const file = scratch('orders.csv');
    await venueOf(service).ok('export', '--out', file);
    expect((await replayed(file)).totals).toMatchObject({ fills: 1 });
  });

  it('leaves it to a backtest whether quotes were required, if the service never asked', async () => {
    const service = await startFillwatch({ policy: { orders: { requireQuote: false } } });
    const acme = await service.solver();
    await service.report(acme.filled(1), acme.missed(1, ARBITRUM, { quote: undefined }));
    const file = scratch('history.jsonl');
    await venueOf(service).ok('export', '--out', file);
    expect((await replayed(file)).solvers.acme.excludedBy).toEqual({ no_quote: 1 });
  });

  it('reads every page, and only the solver and the span that are asked for', async () => {
    const service = await startFillwatch();
    const [acme, other] = [await service.solver(), await service.solver('other')];
    const wanted = acme.filled(230);
    await service.report(acme.filled(2, ARBITRUM, { at: START - DAY }), wanted, other.filled(3));
    const lines = await venueOf(service).ok('export', '--solver', 'acme', '--from', iso(START - HOUR));
    const ids = lines
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).orderId);
    expect(ids).toEqual(wanted.map((event) => event.orderId));
  });

  it('names a damaged item that it has left out, and exits with 1', async () => {
    const service = await startFillwatch();
    const acme = await service.solver();
    await service.report(['broken', 'whole'].map((orderId) => acme.open(ARBITRUM, { orderId })));
    const { table } = service.context;
    const [item] = (await table.get([orders.key({ orderId: 'broken' })])).items;
    await table.write([{ put: { ...item, data: {} }, rev: item.rev }]);
    const { code, stdout, stderr } = await venueOf(service).run('export');
    expect([code, JSON.parse(stdout).orderId]).toEqual([1, 'whole']);
    expect(stderr).toMatch(/broken.* is damaged/);
  });

  it('leaves an earlier file as it was when it fails', async () => {
    const { url } = await startFillwatch();
    const file = scratch('history.jsonl', 'earlier');
    await shell({ FILLWATCH_URL: url, FILLWATCH_API_KEY: 'wrong' }).refused('export', '--out', file);
    expect(readFileSync(file, 'utf8')).toBe('earlier');
  });
});
