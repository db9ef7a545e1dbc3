import { Stack, Validations } from 'aws-cdk-lib';
import { Policy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { ConfigurationSet, EmailSendingEvent, EventDestination } from 'aws-cdk-lib/aws-ses';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { LambdaSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import type { Site } from '../shared/views/email.ts';
import { addVariables, type Functions } from './functions.ts';

interface Parts {
  sender: string;
  site: Site;
  deadLetters: IQueue;
}

/**
 * Lets the portal and the sweep send mail, and brings bounces and complaints back. The sender's identity is not made
 * here: it belongs to the account, and a second stack with the same sender would fail to create it.
 */
export function defineMail(scope: Construct, functions: Functions, { sender, site, deadLetters }: Parts): void {
  const topic = new Topic(scope, 'MailFeedback', { enforceSSL: true });
  topic.addSubscription(new LambdaSubscription(functions.feedback, { deadLetterQueue: deadLetters }));
  const configurationSet = new ConfigurationSet(scope, 'Mail');
  configurationSet.addEventDestination('Feedback', {
    destination: EventDestination.snsTopic(topic),
    events: [EmailSendingEvent.BOUNCE, EmailSendingEvent.COMPLAINT],
  });

  const { configurationSetName } = configurationSet;
  const arn = (resource: string, resourceName: string) =>
    Stack.of(scope).formatArn({ service: 'ses', resource, resourceName });
  const actions = ['ses:SendEmail'];
  const conditions = { StringEquals: { 'ses:FromAddress': sender } };
  const policy = new Policy(scope, 'SendMail', {
    statements: [
      new PolicyStatement({ actions, resources: [arn('identity', '*')], conditions }),
      new PolicyStatement({ actions, resources: [arn('configuration-set', configurationSetName)] }),
    ],
  });
  Validations.of(policy).acknowledge({
    id: 'AwsSolutions-IAM5',
    reason:
      "SES checks the sender's address or domain and, in the sandbox, each recipient's identity. " +
      'A condition allows only the one sender.',
  });

  const quota = new Policy(scope, 'ReadMailQuota', {
    statements: [new PolicyStatement({ actions: ['ses:GetSendQuota'], resources: ['*'] })],
  });
  Validations.of(quota).acknowledge({
    id: 'AwsSolutions-IAM5',
    reason: "The quota, which shows whether the account is in the sandbox, is the account's and has no ARN.",
  });
  functions.portal.role?.attachInlinePolicy(quota);

  for (const lambda of [functions.portal, functions.sweep]) {
    lambda.role?.attachInlinePolicy(policy);
    addVariables(lambda, {
      FILLWATCH_URL: site.url,
      FILLWATCH_SUPPORT_URL: site.supportUrl,
      FILLWATCH_SENDER: sender,
      FILLWATCH_CONFIGURATION_SET: configurationSetName,
    });
  }
}
