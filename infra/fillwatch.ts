import { Duration, Stack, Token } from 'aws-cdk-lib';
import type { HttpApi, HttpStage } from 'aws-cdk-lib/aws-apigatewayv2';
import type { Dashboard } from 'aws-cdk-lib/aws-cloudwatch';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { type IQueue, Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { defineAlarms } from './alarms.ts';
import { defineApi } from './api.ts';
import { defineDashboard } from './dashboard.ts';
import { defineFunctions, type Functions } from './functions.ts';
import { defineMail } from './mail.ts';
import { defineSchedules } from './schedules.ts';
import { type FillwatchProps, policyVariable, settingsOf } from './settings.ts';
import { defineTable } from './table.ts';
import { defineTableGuard } from './table-guard.ts';

/** One whole deployment of Fillwatch. */
export class Fillwatch extends Construct {
  /** Where the API and the console are served, with no trailing slash. */
  readonly url: string;
  readonly api: HttpApi;
  /** The API's only stage, which a domain is mapped to. */
  readonly stage: HttpStage;
  readonly table: ITable;
  readonly functions: Functions;
  readonly deadLetters: IQueue;
  /** Every alarm publishes here. */
  readonly alarmTopic: ITopic;
  readonly dashboard: Dashboard;

  constructor(scope: Construct, id: string, props: FillwatchProps) {
    super(scope, id);
    const settings = settingsOf(props, Token.isUnresolved);
    const { name = Stack.of(this).stackName, sender, supportUrl, bundles, memoryMb } = settings;

    const table = defineTable(this, settings.table);
    const guard = defineTableGuard(this, bundles, settings.table);
    const deadLetters = new Queue(this, 'DeadLetterQueue', {
      retentionPeriod: Duration.days(14),
      encryption: QueueEncryption.SQS_MANAGED,
      enforceSSL: true,
    });
    const variables = {
      FILLWATCH_NAME: name,
      FILLWATCH_TABLE: table.tableName,
      FILLWATCH_POLICY: policyVariable(settings.policy),
    };
    const functions = defineFunctions(this, { bundles, memoryMb, table, deadLetters, variables });
    // A deployment that the guard refuses must leave no new table behind, and turn no function to the wrong one.
    for (const part of [table, ...Object.values(functions).flatMap((lambda) => [lambda, lambda.role])])
      part?.node.addDependency(guard);
    const { api, stage } = defineApi(this, name, functions);
    const url = settings.publicUrl ?? api.apiEndpoint;
    defineMail(this, functions, { sender, site: { url, supportUrl }, deadLetters });
    defineSchedules(this, functions, deadLetters);
    const watched = { name, api, table, deadLetters, functions };
    const { topic, alarms } = defineAlarms(this, watched, settings.alarmEmail ?? sender);

    this.url = url;
    this.api = api;
    this.stage = stage;
    this.table = table;
    this.functions = functions;
    this.deadLetters = deadLetters;
    this.alarmTopic = topic;
    this.dashboard = defineDashboard(this, watched, alarms);
  }
}
