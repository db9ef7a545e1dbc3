import { expect, test } from 'vitest';
import { BASE, DAY, HOUR, iso, MINUTE } from '../../support/events.ts';
import { ACME, HOME, startAsOperator as start } from './operator.ts';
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
  expect(text).toContain('Earlier misses are still being checked');
  await fillwatch.wait(10 * MINUTE);
  const applied = await visitor.get(path);
  expect(applied.text).toContain('Excused 3 misses Pauses');
  expect(applied.links).toContain(`${ACME}/pauses/${encodeURIComponent(pause.id)}`);
  expect((await visitor.get(`${ACME}/pauses/${pause.id}`)).links).toContain(path);
  expect((await visitor.get(`${ACME}/order?id=${orderIds[0]}`)).links).toContain(path);
  expect((await visitor.get(HOME)).text).toContain('Incident open Misses of all solvers on Arbitrum');

  await override(path, 'end', {}, 'incident.end');
  expect((await fillwatch.admin('GET', '/incidents')).data).toMatchObject([
    { from: iso(from), to: iso(fillwatch.now()) },
  ]);
});

test('the preview doubts a mistyped chain and a wrong year, and an incident that did nothing says so', async () => {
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
  expect((await visitor.get(path)).text).toContain('Excused 0 misses');
  expect(await acme.skipped()).toBe('paused');
});

test('the preview counts only the waiting orders that it covers, and the incident counts them once excused', async () => {
  const { fillwatch, acme, visitor } = await start();
  await fillwatch.solver('zenith');
  await fillwatch.report({ type: 'chain.indexed', chain: BASE, at: fillwatch.now() }, acme.open(BASE));
  await fillwatch.wait(15 * MINUTE);
  await fillwatch.report(acme.open(BASE));
  await fillwatch.wait(3 * MINUTE);
  await fillwatch.report(acme.open(BASE), acme.open());
  const fields = { chain: 'Base', from: typed(fillwatch.now() - HOUR), note: 'Halted' };
  const preview = async (changed) => (await visitor.post(INCIDENTS, 'declare', { ...fields, ...changed })).text;

  const yesterday = { from: typed(fillwatch.now() - DAY), to: typed(fillwatch.now() - DAY + HOUR) };
  for (const slip of [yesterday, { solverId: 'zenith' }, { chain: '10' }]) {
    expect(await preview(slip)).toContain('It excuses no miss so far');
  }
  expect(await preview()).toContain('It covers 3 orders that are still waiting.');
  expect(await preview()).not.toMatch(/excuses no miss|Another incident/);

  const { path } = await visitor.confirm(INCIDENTS, 'declare', fields);
  await fillwatch.wait(20 * MINUTE);
  await fillwatch.report({ type: 'chain.indexed', chain: BASE, at: fillwatch.now() });
  await fillwatch.wait(MINUTE);
  expect((await visitor.get(path)).text).toContain('Excused 3 misses');
  expect((await fillwatch.admin('GET', '/incidents')).data).toMatchObject([{ excused: 3, progress: { excused: 0 } }]);
});

test('an incident that another already covers says so, before it is declared and before it is ended', async () => {
  const { fillwatch, visitor } = await start();
  const fields = { chain: 'Base', from: typed(fillwatch.now() - HOUR), note: 'Halted' };
  const preview = async (changed) => (await visitor.post(INCIDENTS, 'declare', { ...fields, ...changed })).text;
  const twin = /Another incident already covers all solvers on Base from .* until it is ended/;
  const { path } = await visitor.confirm(INCIDENTS, 'declare', fields);
  expect((await visitor.post(path, 'end', { note: 'Over' })).text).not.toMatch(twin);
  expect(await preview()).toMatch(twin);
  expect(await preview({ solverId: 'acme' })).toMatch(twin);
  expect(await preview({ chain: '' })).not.toMatch(twin);

  await visitor.confirm(INCIDENTS, 'declare', fields);
  expect((await visitor.post(path, 'end', { note: 'Over' })).text).toMatch(twin);
});

test('an incident is not open before it begins, and can be called off', async () => {
  const { fillwatch, visitor, override } = await start();
  const declare = (wait) => fillwatch.admin('POST', '/incidents', { from: fillwatch.now() + wait, note: 'Upgrade' });
  const [{ id, state }] = [await declare(DAY), await declare(HOUR)];
  const listed = async () => (await visitor.get(INCIDENTS)).text.match(/Open now|Upcoming|Open(?= \d)/g);
  expect([state, await listed()]).toEqual(['upcoming', ['Upcoming', 'Upcoming']]);
  expect((await visitor.get(HOME)).text).toContain('no incident is open');
  expect((await visitor.get(`${INCIDENTS}/${id}`)).text).not.toContain('End incident');

  await override(`${INCIDENTS}/${id}`, 'remove', {}, 'incident.remove');
  await fillwatch.wait(HOUR);
  expect(await listed()).toEqual(['Open now', 'Open', 'Open']);
});
