import { expect, test } from 'vitest';
import { keyOf } from '../../shared/store/table.ts';
import { MailRefused } from '../../shared/usecases/context.ts';
import { simulate } from './simulate.ts';

const MOST_SEEDS = 1000;

const withTable = (changed) => ({
  context: (context) => ({ ...context, table: { ...context.table, ...changed(context.table) } }),
});
const withMailer = (send) => ({
  context: (context) => ({ ...context, mailer: { send: (mail) => send(context.mailer, mail) } }),
});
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
