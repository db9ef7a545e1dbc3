import { readFileSync } from 'node:fs';
import { MemoryLevel } from 'memory-level';
import { expect, test } from 'vitest';
import { createService } from '../../functions/service.ts';
import { LevelTable } from '../../shared/store/level-table.ts';
import { remedyFor } from '../../shared/usecases/mend/remedies.ts';
import { upgradeTable } from '../../shared/usecases/upgrade/upgrade.ts';
import { contextOn } from '../support/context.ts';
import { damage } from '../support/damage.ts';
import { visitorOf } from './console/visitor.ts';

/** The pages and routes of one solver, as itself or as an operator sees them. */
const OF_ONE_SOLVER =
  /^\/console($|\/(orders?|swaps?|pauses|settings)|\/operator\/(find|solvers\/))|\/solver(\/|s\/\{)/;

/** What may fail while an item of each kind is damaged. Any other page or route must answer. */
const MAY_FAIL = {
  accounts: OF_ONE_SOLVER,
  scopes: OF_ONE_SOLVER,
  pauses: OF_ONE_SOLVER,
  presences: OF_ONE_SOLVER,
  registrationsBySolver: OF_ONE_SOLVER,
  emailChanges: OF_ONE_SOLVER,
  orders: /\/(order|find|\{orderId\})$/,
  swaps: /\/(swap|\{swapId\})$/,
  incidents: /\/incidents\/./,
};

/** A recorded table has an item of every kind. */
async function recordedService() {
  const lines = readFileSync('test/fixtures/format-3.jsonl', 'utf8').trim().split('\n');
  const [header, ...entries] = lines.map((line) => JSON.parse(line));
  const level = new MemoryLevel();
  await level.batch(entries.map(([key, value]) => ({ type: 'put', key, value })));
  const { context } = contextOn(new LevelTable(level), header);
  await upgradeTable(context);
  const mails = [];
  context.mailer.send = async (mail) => void mails.push(mail);
  context.clock.sleep = async () => {};
  context.log.error = () => {};
  const app = createService(context);
  const site = { url: context.site.url, keys: header.keys, mail: async () => mails };
  return { context, site, visitor: () => visitorOf(site, async (url, init) => app.request(url, init)) };
}

/** One path for each page that can be reached by links. */
async function pagesFrom(visitor, home) {
  const found = new Map([[home, home]]);
  for (const path of found.values()) {
    for (const link of (await visitor.get(path)).links) {
      const page = link.split(/[?#]/)[0].replace(/\/(@|\d)[^/]*/g, '/ID');
      if (page.startsWith('/console') && !found.has(page)) found.set(page, link);
    }
  }
  return [...found].map(([name, path]) => ({ name, get: () => visitor.get(path) }));
}

async function routesOf(visitor, keys) {
  const ids = { solverId: 'acme', orderId: 'tipped', swapId: 'waiting', chain: '42161' };
  const { paths } = JSON.parse((await visitor.get('/openapi.json')).html);
  return Object.keys(paths)
    .filter((name) => paths[name].get)
    .map((name) => {
      const headers = { 'x-api-key': /\/solver(-api)?\//.test(name) ? keys.solver : keys.operator };
      const path = name.replace(/\{(\w+)\}/g, (_, field) => ids[field] ?? '1');
      return { name, get: () => visitor.get(path, { headers }) };
    });
}

/** One key of each kind that a request reads. */
async function keysReadBy({ table }, get) {
  const keys = new Map();
  for (const method of ['get', 'query']) {
    table[method] = async (asked) => {
      const answer = await LevelTable.prototype[method].call(table, asked);
      for (const { pk, sk, rev } of answer.items)
        if (rev !== undefined) keys.set(remedyFor({ pk, sk }).name, { pk, sk });
      return answer;
    };
  }
  await get();
  return new Map(keys);
}

test('with each kind of item damaged in turn, only the pages and routes that need it fail', async () => {
  const { context, site, visitor } = await recordedService();
  const [operator, solver] = [visitor(), visitor()];
  await operator.signInAsOperator();
  await solver.signIn({ id: 'acme', email: 'acme@example.com' });
  const requests = [
    ...(await pagesFrom(operator, '/console/operator')),
    ...(await pagesFrom(solver, '/console')),
    ...(await pagesFrom(visitor(), '/console/sign-in')),
    ...(await routesOf(visitor(), site.keys)),
  ];

  const [failed, tried] = [[], new Set()];
  for (const { name, get } of requests) {
    for (const [kind, key] of await keysReadBy(context, get)) {
      // Nobody is let in on a key that cannot be read.
      if (kind === 'apiKeys') continue;
      const restore = await damage(context, key);
      const { status, text } = await get();
      await restore();
      tried.add(kind);
      if (status < 500) continue;
      if (!MAY_FAIL[kind]?.test(name)) failed.push(`${name}, for want of ${kind}`);
      if (name.startsWith('/console')) expect(text, name).toContain('A record is damaged');
    }
  }
  expect(failed).toEqual([]);
  expect(tried.size).toBeGreaterThan(25);
}, 60_000);
