import { Duration, Stack } from 'aws-cdk-lib';
import { Alarm, type AlarmProps, ComparisonOperator, TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import type { Construct } from 'constructs';
import type { MetricName } from '../shared/metrics.ts';
import { bounceRate, functionThrottles, ownMetric, tableThrottles, type Watched } from './watched.ts';

/** Unless it says otherwise, an alarm rings when its metric is above 0 in one period. */
type Rule = Pick<AlarmProps, 'metric'> & Partial<AlarmProps> & { means: string };

function rulesFor(watched: Watched): Record<string, Rule> {
  const count = (name: MetricName) => ownMetric(watched, name);
  const eachMinute = (name: MetricName) => count(name).with({ period: Duration.minutes(1) });
  // Sweeps drift within their minute, so a period here and there has no reading.
  const mostOfFiveMinutes = { evaluationPeriods: 5, datapointsToAlarm: 3 };
  return {
    ApiErrors: {
      means: 'The API answers with 5xx.',
      // The gateway's count includes crashes, time-outs and throttled functions, which cannot count themselves.
      metric: watched.api.metricServerError({ statistic: 'Sum' }),
      threshold: 2,
    },
    FunctionsThrottled: {
      means: "Lambda had no instance for a call. The account's concurrency quota may be used up.",
      metric: functionThrottles(watched),
    },
    TableThrottled: { means: 'DynamoDB throttled the table or an index.', metric: tableThrottles(watched) },
    SweepStopped: {
      means: 'No sweep has finished for five minutes.',
      metric: eachMinute('Sweeps'),
      evaluationPeriods: 5,
      comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
      threshold: 1,
      treatMissingData: TreatMissingData.BREACHING,
    },
    SweepCrashed: { means: 'A sweep crashed or timed out.', metric: watched.functions.sweep.metricErrors() },
    SweepLate: {
      means: 'Orders or swaps have been due for more than five minutes.',
      metric: eachMinute('SweepLag'),
      threshold: 300,
      ...mostOfFiveMinutes,
    },
    SweepFailures: { means: 'The sweep failed on some of its work.', metric: count('SweepFailures') },
    TimerFailures: { means: "A pause's timer could not be set, or failed.", metric: count('TimerFailures') },
    DeadLetters: {
      means: 'A timer or a bounce report could not be handled, or a sweep or the reader could not be started.',
      metric: watched.deadLetters.metricApproximateNumberOfMessagesVisible(),
    },
    MailFailed: { means: 'SES refused an email, or a limit held back a sign-in link.', metric: count('MailFailed') },
    MailUncertain: { means: 'An email may not have been sent, and is not sent again.', metric: count('MailUncertain') },
    BounceRate: {
      means: "Over 4% of the account's mail bounces. SES reviews an account at 5%, and may stop its mail at 10%.",
      metric: bounceRate,
      threshold: 0.04,
      // SES publishes the rate only now and then.
      treatMissingData: TreatMissingData.IGNORE,
    },
    WebhooksAbandoned: { means: 'A notice was given up on after a day.', metric: count('WebhooksAbandoned') },
    IndexerLag: {
      means: "A chain's indexer is more than ten minutes behind.",
      metric: eachMinute('IndexerLag'),
      threshold: 600,
      ...mostOfFiveMinutes,
    },
    Blackout: {
      means: 'A blackout is announced: for ten minutes, orders to a chain have failed and nobody has filled there.',
      metric: eachMinute('Blackouts'),
      // One reading raises the alarm, and it stays raised through a minute that has no reading.
      evaluationPeriods: 3,
      datapointsToAlarm: 1,
    },
    ReaderCrashed: { means: 'The reader crashed or timed out.', metric: watched.functions.reader.metricErrors() },
    UnreadableOrders: {
      means: "An order was not judged, because its chain's reader cannot see its fills.",
      metric: count('UnreadableOrders'),
    },
    MostOrdersExcluded: {
      means: "Over half of a solver's orders are excluded, so it is hardly judged. Run fillwatch check.",
      metric: count('MostOrdersExcluded'),
      evaluationPeriods: 4,
      datapointsToAlarm: 1,
    },
    DeepReorganisations: {
      means: 'A chain replaced blocks that its reader had taken as confirmed.',
      metric: count('DeepReorganisations'),
    },
    PolicyIgnored: {
      means: 'A deployment made part of the policy impossible, and that part is ignored.',
      metric: count('PolicyIgnored'),
    },
    DamagedItems: { means: 'A stored item cannot be read. The log names it.', metric: count('DamagedItems') },
    ConflictingFacts: { means: 'A reported fact contradicts a recorded one.', metric: count('ConflictingFacts') },
    MostSolversPaused: {
      means: "More than half of a chain's active solvers are paused. Suspect the chain or its indexer.",
      metric: count('PausedShare'),
      threshold: 50,
    },
  };
}

export function defineAlarms(scope: Construct, watched: Watched, email: string) {
  const topic = new Topic(scope, 'Alarms', { enforceSSL: true });
  // Enforcing TLS replaces the topic's default policy, which is what would have let CloudWatch publish.
  topic.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
      actions: ['sns:Publish'],
      resources: [topic.topicArn],
      conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(scope).account } },
    }),
  );
  topic.addSubscription(new EmailSubscription(email));

  const alarms = Object.entries(rulesFor(watched)).map(([id, { means, ...rule }]) => {
    const alarm = new Alarm(scope, id, {
      alarmName: `${watched.name}-${id}`,
      alarmDescription: `${means} See ${id} in Fillwatch's docs/operations.md.`,
      comparisonOperator: ComparisonOperator.GREATER_THAN_THRESHOLD,
      threshold: 0,
      evaluationPeriods: 1,
      treatMissingData: TreatMissingData.NOT_BREACHING,
      ...rule,
    });
    alarm.addAlarmAction(new SnsAction(topic));
    alarm.addOkAction(new SnsAction(topic));
    return alarm;
  });
  return { topic, alarms };
}
