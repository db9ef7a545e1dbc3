import { Stack } from 'aws-cdk-lib';
import { AlarmStatusWidget, Dashboard, GraphWidget, type IAlarm, type IMetric } from 'aws-cdk-lib/aws-cloudwatch';
import type { Construct } from 'constructs';
import type { MetricName } from '../shared/metrics.ts';
import { bounceRate, ownMetric, tableThrottles, type Watched } from './watched.ts';

export function defineDashboard(scope: Construct, watched: Watched, alarms: IAlarm[]): Dashboard {
  const { name, api, deadLetters, functions } = watched;
  const own = (...names: MetricName[]) => names.map((metric) => ownMetric(watched, metric));
  const graph = (title: string, left: IMetric[], right: IMetric[] = []) =>
    new GraphWidget({ title, left, right, width: 8 });
  const sum = { statistic: 'Sum' };
  const lambdas = Object.entries(functions);

  return new Dashboard(scope, 'Dashboard', {
    // An account's dashboards share one list across its regions.
    dashboardName: `${name}-${Stack.of(scope).region}`,
    widgets: [
      [new AlarmStatusWidget({ title: 'Alarms', alarms, width: 24 })],
      [
        graph('Requests', [api.metricCount(sum)], [api.metricClientError(sum), api.metricServerError(sum)]),
        graph(
          'Latency',
          ['p50', 'p99'].map((statistic) => api.metricLatency({ statistic, label: statistic })),
        ),
        graph('Events', own('EventsRecorded'), own('ConflictingFacts', 'WriteConflicts', 'ApiErrors')),
      ],
      [
        graph('Pauses', own('PausesStarted', 'PausesVoided'), own('PausedShare')),
        graph('Lag', own('IndexerLag', 'SweepLag')),
        graph('Sweeps and timers', own('Sweeps', 'SweepFailures', 'TimerFailures')),
      ],
      [
        graph('Mail and webhooks', own('MailSent', 'MailFailed', 'MailUncertain', 'WebhooksAbandoned'), [bounceRate]),
        graph(
          'Function errors and throttles',
          lambdas.map(([label, lambda]) => lambda.metricErrors({ label: `${label} errors` })),
          lambdas.map(([label, lambda]) => lambda.metricThrottles({ label: `${label} throttles` })),
        ),
        graph('Dead letters', [deadLetters.metricApproximateNumberOfMessagesVisible()]),
      ],
      [
        graph('Blackouts', own('Blackouts')),
        graph('Readers and exclusions', own('UnreadableOrders', 'MostOrdersExcluded', 'DeepReorganisations')),
        graph('Table', own('DamagedItems'), [tableThrottles(watched)]),
      ],
    ],
  });
}
