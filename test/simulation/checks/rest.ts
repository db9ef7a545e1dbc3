import assert from 'node:assert/strict';
import { scopeKeyFrom } from '../../../shared/rules/ids.ts';
import { DAY } from '../../../shared/rules/time.ts';
import { readReliability } from '../../../shared/usecases/records/reliability.ts';
import { SOLVERS } from '../workload/market.ts';
import { SKEW } from '../world/world.ts';
import { checkNoMissInBlackout } from './blackouts.ts';
import { covers, isMiss, judge } from './judge.ts';
import { horizonOf, isInside, runsOf, since, subjectsOf, tallyOf } from './recount.ts';

/** Once the faults have stopped and the sweeps have run dry, nothing is left undone. */
export function checkAtRest(world) {
  const { records, policy, storage } = world;
  const queued = [...storage.items.values()].filter(({ sparseKey }) => /^(due|held)#/.test(sparseKey));
  assert.deepEqual(queued, [], 'Work is still queued');

  for (const [id, record] of [...records.orders, ...records.swaps]) {
    const subject = judge(record, policy);
    assert.ok(subject && subject.outcome !== 'pending', `${id} was never judged`);
    const isExcusable = isMiss(subject.outcome) && [...records.incidents.values()].some((one) => covers(one, subject));
    assert.ok(!isExcusable, `${id} is a miss that an incident covers`);
  }
  checkNoMissInBlackout(world);
  for (const [name, { running }] of records.scopes)
    assert.equal(running, undefined, `The pause of ${name} never ended`);
  for (const { solverId, untold, sending } of records.mailboxes.values()) {
    assert.deepEqual([untold, sending], [[], undefined], `Mail for ${solverId} is stuck`);
  }
}

/** Each solver's own report shows it active everywhere, with the counts of a recount. */
export async function checkReports(world) {
  for (const { solverId } of SOLVERS) {
    const { value: report } = await world.invoke('read', (context) => readReliability(context, solverId));
    assert.equal(report.maker.status, 'prod', `${solverId} is stuck as a maker`);
    const shown = new Map([
      ['solver', report.solver],
      ...report.chains.map((part) => [part.chain, part]),
      ...report.segments.map((part) => [scopeKeyFrom(part), part]),
    ]);
    for (const { solverId: owner, key, lastCountedAt } of world.records.scopes.values()) {
      const isInUse = owner === solverId && key !== 'maker' && lastCountedAt > world.scheduler.now - DAY;
      assert.ok(shown.has(key) || !isInUse, `The report of ${solverId} lacks ${key}`);
    }
    for (const [key, { status, orders, misses, missesInARow }] of shown) {
      assert.equal(status, 'active', `${solverId} is stuck on ${key}`);
      const scope = world.records.scopes.get(`${solverId}/${key}`);
      const subjects = subjectsOf(world, scope);
      const seen = since(scope.restart, subjects);
      assert.equal(missesInARow, runsOf(seen).at(-1).length);
      checkShown(world, scope, { orders, misses }, seen, horizonOf(scope, world.policy));
      if (key === 'solver') checkShown(world, scope, report.longTermMisses, subjects, { step: DAY, steps: 28 });
    }
  }
}

function checkShown({ scheduler: { now } }, scope, shown, subjects, horizon) {
  const matches = [now - SKEW, now + SKEW].some((instant) => {
    const { total, misses } = tallyOf(
      scope,
      subjects.filter(({ at }) => isInside(at, instant, horizon)),
    );
    return shown.orders === total && shown.misses === misses;
  });
  assert.ok(matches, `The report of ${scope.solverId} on ${scope.key} differs from the recount`);
}
