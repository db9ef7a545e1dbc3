import { expect, test } from 'vitest';
import { MailRefused } from '../../shared/outbound/ports.ts';
import { MINUTE } from '../../shared/rules/time.ts';
import { keyOf } from '../../shared/store/table.ts';
import { simulate } from './simulate.ts';
import { Unstorable } from './world/table.ts';

const MOST_SEEDS = 1000;

const withTable = (changed) => ({
  context: (context) => ({ ...context, table: { ...context.table, ...changed(context.table) } }),
});
const withMailer = (send) => ({
  context: (context) => ({ ...context, mailer: { send: (mail) => send(context.mailer, mail) } }),
});
const only = (caller, sabotage) => ({
  context: (context, name) => (name === caller ? sabotage.context(context) : context),
});
const withSettings = (orders) => ({
  context: (context) => ({
    ...context,
    policy: { ...context.policy, orders: { ...context.policy.orders, ...orders } },
  }),
});
const withNode = (changed) => ({
  context: (context) => ({
    ...context,
    connect() {
      const node = context.connect();
      return { ...node, ...changed(node) };
    },
  }),
});
/** Items whose keys match are read with these changes to their data. */
const misreads = (pattern, changed) =>
  withTable((table) => ({
    async get(keys) {
      const { items, unprocessed } = await table.get(keys);
      const misread = (item) => ({ ...item, data: { ...item.data, ...changed(item.data) } });
      return { unprocessed, items: items.map((item) => (pattern.test(item.pk + item.sk) ? misread(item) : item)) };
    },
  }));
const unhashed = (block) => ({ ...block, hash: '' });
const ignoresRevisions = { isGuarded: ({ rev }) => rev === undefined };

/** Each breaks one part on purpose, and names the promise that must then be seen to break. */
const SABOTAGES = [
  ['a table that ignores revisions', ignoresRevisions, /differs? from the recount/],
  [
    'a table that ignores absence guards',
    { isGuarded: ({ rev }) => rev !== undefined },
    /fact of .* is lost|differs? from the recount/,
  ],
  [
    'a table that lets a second mail claim through',
    { isGuarded: (action) => !action.put?.data.sending },
    /two pause emails within a day|emailed twice/,
  ],
  [
    'a table that reports a timed-out commit as done',
    withTable((table) => ({
      write: (actions) => table.write(actions).catch((error) => error.status === 503 || Promise.reject(error)),
    })),
    /An answered fact is lost/,
  ],
  [
    'a restriction written apart from its scope',
    withTable((table) => ({
      async write(actions) {
        const isGate = (action) => keyOf(action).sk.startsWith('solver#');
        for (const part of [actions.filter((action) => !isGate(action)), actions.filter(isGate)]) {
          if (part.length > 0) await table.write(part);
        }
      },
    })),
    /The restriction of . does not match/,
  ],
  [
    'a query that takes a short page for the last',
    withTable((table) => ({ query: async (query) => ({ items: (await table.query(query)).items }) })),
    /A selection is stale/,
  ],
  [
    'a mailer that retries',
    withMailer((mailer, mail) => mailer.send(mail).catch(() => mailer.send(mail))),
    /two pause emails within a day|emailed twice/,
  ],
  [
    'a mailer that takes a time-out for a refusal',
    withMailer((mailer, mail) => mailer.send(mail).catch(() => Promise.reject(new MailRefused()))),
    /two pause emails within a day|emailed twice/,
  ],
  [
    'a mailer that hides its failures',
    withMailer((mailer, mail) => mailer.send(mail).catch(() => {})),
    /never emailed/,
  ],
  [
    'a webhook client that takes every answer for success',
    {
      context: (context) => ({
        ...context,
        webhooks: { ...context.webhooks, post: (...args) => context.webhooks.post(...args).then(() => 200) },
      }),
    },
    /never delivered/,
  ],
  ['a sweep that holds nothing', only('sweep', withSettings({ holdInBlackouts: false })), /was judged in a blackout/],
  [
    'a sweep that overlooks the latest fill',
    only(
      'sweep',
      misreads(/^pulse#/, ({ suspects }) => suspects.length > 1 && { latestFill: undefined }),
    ),
    /is held in no blackout/,
  ],
  ['a release with no further wait', only('sweep', withSettings({ lateFillWaitSeconds: 0 })), /released too soon/],
  ['fills that close no gap', only('report', withSettings({ holdInBlackouts: false })), /was never declared/],
  [
    'a halt that goes on after its closing fill',
    only(
      'sweep',
      misreads(/^pulse#/, ({ gaps }) => ({ gaps: gaps.map((gap) => ({ ...gap, to: gap.to + MINUTE })) })),
    ),
    /was declared over a fill/,
  ],
  ['another maxOverdue', withSettings({ maxOverdue: 4 }), /does not match its overdue orders/],
  [
    'a selection that takes every report for late',
    only(
      'select',
      misreads(/^pulse#/, () => ({ latestFill: { at: 0, recordedAt: 2 ** 50 } })),
    ),
    /A selection is stale or wrong/,
  ],
  ['a venue that is never known to report quotes', withSettings({ requireQuote: false }), /rule of requireQuote/],
  ['a forgotten refusal', misreads(/^order#/, () => ({ refusedFills: undefined })), /refused fill of .* is forgotten/],
  [
    'a failed trial that outlives its cause',
    misreads(/scope#/, ({ running }) => ({ running: running && { ...running, trialFrom: undefined } })),
    /has no cause left/,
  ],
  [
    'a period that takes in every order',
    misreads(/scope#/, ({ running }) => ({ running: running && { ...running, periodFrom: { at: 0, number: 1 } } })),
    /The period of .* has changed/,
  ],
  [
    'a sweep that overlooks leases',
    only(
      'sweep',
      misreads(/^stream#/, () => ({ facts: [] })),
    ),
    /blames the wrong side/,
  ],
  [
    'a table that hides an event that fails',
    withTable((table) => ({
      write: (actions) => table.write(actions).catch((error) => error instanceof Unstorable || Promise.reject(error)),
    })),
    /An answered fact is lost/,
  ],
  [
    'a node that leaves out a log',
    withNode((node) => ({
      logs: (...args) => node.logs(...args).then(({ logs, last }) => ({ logs: logs.slice(1), last })),
    })),
    /Progress passed the log/,
  ],
  [
    'a node that hides its reorganisations',
    withNode((node) => ({
      block: (number) => node.block(number).then(unhashed),
      logs: (...args) => node.logs(...args).then(({ logs, last }) => ({ logs, last: unhashed(last) })),
    })),
    /The reader skipped/,
  ],
];

async function firstFailure(sabotage, promise) {
  for (let seed = 1; seed <= MOST_SEEDS; seed++) {
    const error = await simulate(seed, { sabotage }).then(
      () => undefined,
      (failure) => failure,
    );
    if (error && promise.test(error.message)) return { seed, message: error.message };
  }
  return undefined;
}

test.each(SABOTAGES)('the simulation catches %s', async (_name, sabotage, promise) => {
  const failure = await firstFailure(sabotage, promise);
  expect(failure, `${MOST_SEEDS} seeds did not notice`).toBeDefined();
  await expect(simulate(failure.seed), 'the same seed, with nothing broken').resolves.toBeDefined();
});

test('a failure gives the command that replays it, and the replay fails in the same way', async () => {
  const { seed, message } = await firstFailure(ignoresRevisions, /./);
  expect(message).toContain(`npm run simulation -- --seed ${seed}`);
  await expect(simulate(seed, { sabotage: ignoresRevisions })).rejects.toMatchObject({ message });
});
