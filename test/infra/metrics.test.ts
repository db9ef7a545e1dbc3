import { expect, test } from 'vitest';
import { DynamoTable } from '../../shared/aws/dynamo-table.ts';
import { METRICS } from '../../shared/metrics.ts';
import { httpWebhooks } from '../../shared/outbound/webhooks.ts';
import { setWebhook } from '../../shared/usecases/accounts/webhooks.ts';
import { setPolicy } from '../../shared/usecases/policy.ts';
import { cancelled, HANG_UP, jsonError, serveAws, sesError } from '../shared/aws/stand-ins.ts';
import { chainOf } from '../shared/usecases/reader/support.ts';
import { contextOn } from '../support/context.ts';
import { damage, scopeKey } from '../support/damage.ts';
import { ARBITRUM, BASE, DAY, HOUR, MINUTE, RIVAL, repeat } from '../support/events.ts';
import { dynamodb } from '../support/tables.ts';
import { createResources } from './rehearsal/resources.ts';
import { goLive } from './rehearsal/users.ts';
import { synthesise } from './synthesis.ts';

const stack = synthesise({ stackName: 'Staging' }, { CIRCUIT_BREAKER_SUSPENSION_SECS: '1200' });

/** Each metric that an alarm or a graph names, as `[namespace, name, dimension, its value, …]`. */
function watchedIn({ ofType }) {
  const [{ DashboardBody }] = ofType('CloudWatch::Dashboard');
  const graphed = JSON.parse(DashboardBody).widgets.flatMap(({ properties }) => properties.metrics ?? []);
  return [
    ...ofType('CloudWatch::Alarm').flatMap(metricsOf),
    ...graphed.map((row) => row.filter((cell) => typeof cell === 'string')).filter((row) => row.length > 0),
  ];
}

const metricOf = ({ Namespace, MetricName, Dimensions = [] }) => [
  Namespace,
  MetricName,
  ...Dimensions.flatMap(({ Name, Value }) => [Name, Value]),
];

/** An alarm on a sum has a metric for each of its terms. */
const metricsOf = (alarm) =>
  (alarm.Metrics?.flatMap(({ MetricStat }) => MetricStat?.Metric ?? []) ?? [alarm]).map(metricOf);

const isAwsOwn = ([namespace]) => namespace.startsWith('AWS/');

/** What CloudWatch would extract from the functions' logs. */
const readingsIn = (logs) =>
  logs.flatMap((line) =>
    (line._aws?.CloudWatchMetrics ?? []).flatMap(({ Namespace, Dimensions, Metrics }) =>
      Dimensions.flatMap((names) =>
        Metrics.map(({ Name }) => ({
          metric: [Namespace, Name, ...names.flatMap((name) => [name, line[name]])].join(),
          value: line[Name],
        })),
      ),
    ),
  );

const once = (answer, applies = () => true) => {
  let spent = false;
  return (request) => {
    if (spent || !applies(request)) return undefined;
    spent = true;
    return answer;
  };
};

/** Everything goes wrong once. */
async function playBadDay(live) {
  const solvers = [await live.solver('a'), await live.solver('b'), await live.solver('c')];
  const [a] = solvers;
  // The deployed sweep refuses to call loopback, so this webhook's notices all fail with no connection made.
  const { context } = contextOn(new DynamoTable(live.client, live.outputs.TableName));
  const { endpoint } = await serveAws(() => HANG_UP);
  await setWebhook({ ...context, webhooks: httpWebhooks({ allowLoopback: true }) }, a.id, endpoint);
  // It fitted the default policy, and does not fit this deployment's.
  await setPolicy(context, { breaker: { maxSuspensionSeconds: 900 } }, { key: { id: 'earlier' } });

  live.faults.dynamodb = once(cancelled('TransactionConflict'), ({ body }) => body.includes('TransactItems'));
  const [opened, fill] = a.filled(1, BASE);
  await live.report(opened, fill, { ...fill, filler: RIVAL }, { type: 'chain.indexed', chain: 10, at: live.now() });
  live.faults.dynamodb = once(jsonError(400, 'ValidationException'));
  await expect(live.venue('GET', '/restrictions')).rejects.toThrow('Something went wrong');

  for (const solver of solvers) await live.report(solver.missed(3, ARBITRUM));
  const answers = [sesError(400, 'MessageRejected'), HANG_UP];
  live.faults.ses = () => answers.pop();
  live.faults.scheduler = once(jsonError(402, 'ServiceQuotaExceededException'));
  await live.wait(20 * MINUTE);

  await live.admin('POST', `/solvers/a/pauses/${(await a.chain()).pause.id}/void`, { note: 'Our fault' });
  live.faults.dynamodb = once(jsonError(400, 'ValidationException'), ({ body }) => body.includes('IndexName'));
  await live.wait(DAY + HOUR);
}

/** A chain has a blackout, another is read badly, a solver's orders are excluded, and an item is damaged. */
async function playBadChains(live) {
  const [d, e] = [await live.solver('d'), await live.solver('e')];
  await live.report(
    d.open(137),
    e.open(137),
    repeat(20, () => e.open(137, { inputAmount: '1' })),
  );
  for (const minutes of [11, 1]) await live.wait(minutes * MINUTE);

  const chain = await chainOf(live, d, 56);
  await chain.set();
  await live.report(d.open(56));
  await live.wait(13 * MINUTE);
  chain.reorganise(live.now() - 5 * MINUTE);
  await live.wait(MINUTE);

  await damage({ table: new DynamoTable(live.client, live.outputs.TableName) }, scopeKey(e.id));
  await live.venue('GET', '/solvers');
}

test.skipIf(!dynamodb)(
  'the handlers emit every metric that is watched, and a bad day crosses each threshold',
  async () => {
    const live = await goLive(stack);
    await playBadDay(live);
    await playBadChains(live);
    const readings = readingsIn(live.logs);
    const watched = watchedIn(live.resources).filter((metric) => !isAwsOwn(metric));
    expect(new Set(readings.map(({ metric }) => metric))).toEqual(new Set(watched.map(String)));
    expect(new Set(watched.map(([, name]) => name))).toEqual(new Set(Object.keys(METRICS)));

    const alarms = live.resources.ofType('CloudWatch::Alarm').filter((alarm) => !metricsOf(alarm).some(isAwsOwn));
    const quiet = alarms.filter(
      (alarm) => !readings.some(({ metric, value }) => metric === String(metricOf(alarm)) && value > alarm.Threshold),
    );
    expect(quiet.map(({ AlarmName }) => AlarmName)).toEqual(['Staging-SweepStopped']);
  },
);

test("each of AWS's own metrics is one that it publishes, for a resource of this stack", () => {
  const resources = createResources(stack.template);
  const published = (namespace, names, dimension, type, attribute = 'Ref') =>
    resources
      .ofType(type)
      .filter(({ Description }) => Description !== 'Fillwatch guard')
      .flatMap((resource) => names.map((name) => [namespace, name, dimension, resource[attribute]]));
  const all = [
    ...published('AWS/ApiGateway', ['Count', '4xx', '5xx', 'Latency'], 'ApiId', 'ApiGatewayV2::Api'),
    ...published('AWS/Lambda', ['Errors', 'Throttles'], 'FunctionName', 'Lambda::Function'),
    ...published('AWS/SQS', ['ApproximateNumberOfMessagesVisible'], 'QueueName', 'SQS::Queue', 'QueueName'),
    ...published('AWS/DynamoDB', ['ReadThrottleEvents', 'WriteThrottleEvents'], 'TableName', 'DynamoDB::Table').flatMap(
      (metric) => [
        metric,
        ...['list', 'sparse'].map((index) => metric.toSpliced(2, 0, 'GlobalSecondaryIndexName', index)),
      ],
    ),
    ['AWS/SES', 'Reputation.BounceRate'],
  ];
  expect(new Set(watchedIn(resources).filter(isAwsOwn).map(String))).toEqual(new Set(all.map(String)));
});
