import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { prepareData } from '../../../cli/local/first-start.ts';
import { startServer } from '../../../cli/local/server.ts';
import { welcome } from '../../../cli/local/welcome.ts';
import { DEFAULT_POLICY } from '../../../shared/rules/policy.ts';
import { DAY } from '../../../shared/rules/time.ts';
import { listPulses } from '../../../shared/usecases/chains/pulses.ts';
import { listPauses } from '../../../shared/usecases/records/records.ts';
import { listSolvers } from '../../../shared/usecases/records/reliability.ts';
import { visitorOf } from '../../functions/console/visitor.ts';
import { memoryStorage } from '../../support/tables.ts';

const NOON = Date.parse('2027-03-01T12:00:00Z');

/** Gives a function that starts a server on the same data each time, as `npm start` does. */
async function localData(given?) {
  const data = await mkdtemp(join(tmpdir(), 'fillwatch-'));
  const storage = given ?? (await memoryStorage());
  onTestFinished(() => Promise.all([storage.close(), rm(data, { recursive: true })]));
  return async (manualClock, empty = false) => {
    const [keys, logs] = [{}, []];
    const log = (...entry) => logs.push(entry);
    const server = await startServer({
      port: 0,
      storage: { ...storage, close: async () => {} },
      policy: DEFAULT_POLICY,
      manualClock,
      log: { warn: log, error: log },
      showMail() {},
      async prepare(context, parts) {
        Object.assign(keys, await prepareData(context, parts, { data, empty, operatorKey: undefined }));
      },
    });
    onTestFinished(server.close);
    expect(logs).toEqual([]);
    return { ...server, keys, printed: await welcome(server, keys) };
  };
}

const sampleLinkIn = (printed) => /\/local\/sample\S+/.exec(printed)?.[0];

// Windows move on the hour and the day, and sweeps on the minute.
test.each(['00:00:00', '00:14:30', '05:26:01', '23:59:59.999'])(
  'at %s the market leaves the states it claims',
  async (time) => {
    const start = await localData();
    const { context } = await start(Date.parse(`2027-03-01T${time}Z`));
    const { data } = await listSolvers(context, { limit: 10 });
    const states = data.map(({ solverId, status, chains, segments, maker }) => [
      solverId,
      [
        status,
        ...chains.flatMap((scope) => (scope.status === 'active' ? [] : `${scope.status} ${scope.chain}`)),
        ...chains.flatMap((scope) => (scope.givesWay ? `gives way ${scope.chain}` : [])),
        ...segments.map((scope) => `${scope.status} ${scope.segment}`),
        maker?.status,
      ],
    ]);
    expect(Object.fromEntries(states)).toEqual({
      steady: ['active', undefined],
      flaky: ['active', 'paused eip155:42161', undefined],
      recovering: ['active', 'trial eip155:10', undefined],
      stalled: ['active', 'gives way eip155:8453', undefined],
      picky: ['active', 'paused large', undefined],
      maker: ['active', 'prod'],
    });
    const blackouts = (await listPulses(context, { limit: 10 })).data.flatMap((pulse) => pulse.blackouts);
    expect(blackouts).toMatchObject([
      { state: 'ended', excused: 9, witnesses: [{ solverId: 'steady' }, { solverId: 'stalled' }] },
    ]);
    const pauses = (await listPauses(context, 'flaky', { limit: 10 })).data;
    expect(pauses.map(({ reason }) => reason)).toEqual(['recent_misses', 'recent_misses', 'recent_misses']);
    expect(pauses[0].explanation).toBe('Missed 7 of 37 orders; the limit was 6 misses.');
  },
);

const standing = async ({ context }) => new Set((await listSolvers(context, { limit: 10 })).data);

let untroubled;
async function untroubledStart() {
  const storage = await memoryStorage();
  const counting = vi.spyOn(storage.table, 'write');
  const whole = await (await localData(storage))(NOON);
  return { writes: counting.mock.calls.length, standing: await standing(whole) };
}

// None of these falls within the sending of an email, after which the next start would rightly log that it is in doubt.
test.each([0.02, 0.25, 0.9])(
  'a first start that dies after %f of its writes is finished by the next',
  async (share) => {
    untroubled ??= await untroubledStart();
    const writes = Math.ceil(share * untroubled.writes);

    const storage = await memoryStorage();
    const start = await localData(storage);
    const write = storage.table.write.bind(storage.table);
    const dying = vi.spyOn(storage.table, 'write');
    dying.mockImplementation((actions) =>
      dying.mock.calls.length > writes ? Promise.reject('killed') : write(actions),
    );
    // A report answers 500 for the events that it could not store.
    await expect(start(NOON)).rejects.toSatisfy((error) => error === 'killed' || error.status === 500);
    dying.mockRestore();

    const resumed = await start(NOON);
    expect(await standing(resumed)).toEqual(untroubled.standing);
    expect(resumed.printed).toContain('VENUE_API_KEY=');
  },
);

test('every start prints a new link that opens the paused solver, and says when the pause is over', async () => {
  const start = await localData();
  const first = await start(NOON);
  expect(first.printed).toContain('See why the simulated solver "flaky" is paused');
  expect((await visitorOf(first).get(sampleLinkIn(first.printed))).text).toContain('Paused on Arbitrum');

  const later = await start(NOON + DAY);
  expect(later.printed).toContain('It is not paused now');
  expect((await visitorOf(later).get(sampleLinkIn(first.printed))).path).toBe('/console/sign-in');
  expect((await visitorOf(later).get(sampleLinkIn(later.printed))).text).toContain('On trial on Arbitrum');
});

test("without the market there is no such link, and a sign-in link is opened from the operator's Mail page", async () => {
  const server = await (await localData())(NOON, true);
  expect(sampleLinkIn(server.printed)).toBeUndefined();
  const visitor = visitorOf(server);
  const sent = await visitor.post('/console/sign-up', 'sign-up', { name: 'Local', email: 'local@example.com' });
  const inbox = sent.links.find((link) => link.endsWith('/mail'));
  expect(server.printed).toContain(server.url + inbox);

  const { links } = await visitor.post((await visitor.get(inbox)).path, 'sign-in', { key: server.keys.operator });
  const link = links.find((href) => href.includes('token='));
  expect((await visitor.post(link.slice(server.url.length), 'sign-up')).text).toContain('Your solver has been created');
});
