import { Duration } from 'aws-cdk-lib';
import type { HttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import { type IMetric, MathExpression, Metric } from 'aws-cdk-lib/aws-cloudwatch';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import { METRIC_DIMENSION } from '../shared/deployment.ts';
import { METRIC_NAMESPACE, METRICS, type MetricName } from '../shared/metrics.ts';
import { INDEXES } from '../shared/store/table.ts';
import type { Functions } from './functions.ts';

/** What the alarms and the dashboard look at. */
export interface Watched {
  name: string;
  api: HttpApi;
  table: ITable;
  deadLetters: IQueue;
  functions: Functions;
}

/** One of Fillwatch's own metrics over five minutes: a count's sum, or a gauge's highest reading. */
export const ownMetric = ({ name }: Watched, metricName: MetricName): Metric =>
  new Metric({
    namespace: METRIC_NAMESPACE,
    metricName,
    dimensionsMap: { [METRIC_DIMENSION]: name },
    statistic: METRICS[metricName] === 'Count' ? 'Sum' : 'Maximum',
    period: Duration.minutes(5),
  });

const sumOf = (label: string, metrics: readonly IMetric[]) =>
  new MathExpression({
    label,
    // Unlike `+`, SUM has a value when only some of its metrics do.
    expression: `SUM([${metrics.map((_, i) => `m${i}`).join(', ')}])`,
    usingMetrics: Object.fromEntries(metrics.map((metric, i) => [`m${i}`, metric])),
  });

export const functionThrottles = ({ functions }: Watched): IMetric =>
  sumOf(
    'Function throttles',
    Object.values(functions).map((lambda) => lambda.metricThrottles()),
  );

/** The table's own metrics leave out its indexes, whose throttling holds up writes to the table all the same. */
export function tableThrottles({ table }: Watched): IMetric {
  const places = [{}, ...Object.keys(INDEXES).map((index) => ({ GlobalSecondaryIndexName: index }))];
  const metrics = ['ReadThrottleEvents', 'WriteThrottleEvents'].flatMap((name) =>
    places.map((place) =>
      table.metric(name, { statistic: 'Sum', dimensionsMap: { TableName: table.tableName, ...place } }),
    ),
  );
  return sumOf('Table throttles', metrics);
}

/** A fraction. It is the whole account's in this region, as are SES's sanctions. */
export const bounceRate = new Metric({
  namespace: 'AWS/SES',
  metricName: 'Reputation.BounceRate',
  statistic: 'Maximum',
  period: Duration.hours(1),
});
