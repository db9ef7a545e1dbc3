import { Duration } from 'aws-cdk-lib';
import type { HttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import { Metric } from 'aws-cdk-lib/aws-cloudwatch';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import { METRIC_DIMENSION } from '../shared/deployment.ts';
import { METRIC_NAMESPACE, METRICS, type MetricName } from '../shared/metrics.ts';
import type { Functions } from './functions.ts';

/** What the alarms and the dashboard look at. */
export interface Watched {
  name: string;
  api: HttpApi;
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
