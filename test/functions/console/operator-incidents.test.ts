import { expect, test } from 'vitest';
import { BASE, DAY, HOUR, iso, MINUTE } from '../../support/events.ts';
import { ACME, blackOut, HOME, startAsOperator as start } from './operator.ts';
import { pauseOnArbitrum } from './visitor.ts';

const INCIDENTS = `${HOME}/incidents`;
const typed = (seconds) => iso(seconds).slice(0, 16);

test('an incident is previewed, declared in UTC, lists the pauses that it voided, and is ended', async () => {
  const { fillwatch, acme, visitor, override } = await start();
  const { pause, orderIds } = await pauseOnArbitrum(fillwatch, acme);
  const from = fillwatch.now() - HOUR;
  expect((await visitor.get(INCIDENTS)).html).toContain(`value="${typed(from)}"`);
  const fields = { chain: 'Arbitrum', solverId: '', from: typed(from), to: '' };

  const misspelt = await visitor.post(INCIDENTS, 'declare', { ...fields, solverId: 'acne', note: 'Halted' });
  expect(misspelt.text).toContain('Solver: no such solver');
  expect(misspelt.html).toMatch(/value="Arbitrum".*value="acne".*value="Halted"/);

  const { question, path, text } = await override(INCIDENTS, 'declare', fields, 'incident.declare');
  expect(question).toMatch(
    /for all solvers on Arbitrum\? .*\(1 hour ago\).* excuse 3 misses of 1 solver, and void 1 pause.* acme 3 misses Arbitrum \(running\)/,
  );
  expect(text).toContain('Applying');
  await fillwatch.wait(10 * MINUTE);
  const applied = await visitor.get(path);
  expect(applied.text).toContain('Applied 3 earlier misses excused, 3 examined');
  expect(applied.links).toContain(`${ACME}/pauses/${encodeURIComponent(pause.id)}`);
  expect((await visitor.get(`${ACME}/pauses/${pause.id}`)).links).toContain(path);
  expect((await visitor.get(`${ACME}/order?id=${orderIds[0]}`)).links).toContain(path);
  expect((await visitor.get(HOME)).text).toContain('Incident open Misses of all solvers on Arbitrum');

  await override(path, 'end', {}, 'incident.end');
  expect((await fillwatch.admin('GET', '/incidents')).data).toMatchObject([
    { from: iso(from), to: iso(fillwatch.now()) },
  ]);
});

test('the preview doubts a mistyped chain and a wrong year, and an incident that did nothing is not "Applied"', async () => {
  const { fillwatch, acme, visitor } = await start();
  await pauseOnArbitrum(fillwatch, acme);
  const fields = { chain: '42116', from: typed(fillwatch.now() - HOUR), note: 'Halted' };
  expect((await visitor.post(INCIDENTS, 'declare', fields)).text).toMatch(
    /knows no chain by the id eip155:42116.* It excuses no miss so far, and releases nobody/,
  );
  const lastYear = { ...fields, chain: '42161', from: typed(fillwatch.now() - 365 * DAY) };
  expect((await visitor.post(INCIDENTS, 'declare', lastYear)).text).toMatch(/It covers 365 days\. .* void 1 pause/);

  const { path } = await visitor.confirm(INCIDENTS, 'declare', fields);
  await fillwatch.wait(10 * MINUTE);
  expect((await visitor.get(path)).text).toContain('Progress No earlier miss');
  expect(await acme.skipped()).toBe('paused');
});

test("in a blackout the preview speaks of the held orders, and doubts a start after the chain's last fill", async () => {
  const { fillwatch, visitor } = await start();
  const [north] = await blackOut(fillwatch, BASE);
  const since = (seconds) => ({ chain: 'Base', from: typed(fillwatch.now() - seconds), note: 'Halted' });
  expect((await visitor.post(INCIDENTS, 'declare', since(MINUTE))).text).toContain('It may leave some out');
  const { text } = await visitor.post(INCIDENTS, 'declare', since(HOUR));
  expect(text).toContain('A blackout of Base holds 4 orders. Those that the incident covers will be excused.');
  expect(text).not.toMatch(/releases nobody|leave some out/);

  await visitor.confirm(INCIDENTS, 'declare', since(HOUR));
  await visitor.confirm(`${HOME}/chains`, 'release', { chain: BASE, note: 'Excused' });
  await fillwatch.wait(MINUTE);
  expect(await north.chain(BASE)).toMatchObject({ misses: 0, pending: 0 });
});

test('an incident that has not begun can be called off', async () => {
  const { fillwatch, visitor, override } = await start();
  const { id } = await fillwatch.admin('POST', '/incidents', { from: fillwatch.now() + HOUR, note: 'Upgrade' });
  expect((await visitor.get(`${INCIDENTS}/${id}`)).text).not.toContain('End incident');
  await override(`${INCIDENTS}/${id}`, 'remove', {}, 'incident.remove');
  expect((await fillwatch.admin('GET', '/incidents')).data).toEqual([]);
});

test("Fillwatch's own incident is marked in the list and the audit log, and a key of its name is not", async () => {
  const { fillwatch, visitor } = await start();
  const [north] = await blackOut(fillwatch, BASE);
  await fillwatch.report(north.filled(1, BASE));
  await fillwatch.wait(MINUTE);
  const { key } = await fillwatch.admin('POST', '/keys', { role: 'operator', name: 'Fillwatch' });
  await fillwatch.ok(key, 'POST', '/api/v1/admin/incidents', { chain: 10, from: 1e9, to: 1e9, note: 'By hand' });

  expect((await visitor.get(INCIDENTS)).text.match(/\w+ Declared by Fillwatch/g)).toEqual([
    'Base Declared by Fillwatch',
  ]);
  expect((await visitor.get(`${HOME}/audit`)).text.match(/Fillwatch itself/g)).toHaveLength(1);
});
