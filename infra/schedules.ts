import { RemovalPolicy, Stack, Validations } from 'aws-cdk-lib';
import { Policy, PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { CfnSchedule, ScheduleGroup } from 'aws-cdk-lib/aws-scheduler';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { addVariables, type Functions } from './functions.ts';

const SCHEDULER = 'scheduler.amazonaws.com';

/** The sweep's and the reader's schedules, and what the sweep needs to give each pause a timer. */
export function defineSchedules(scope: Construct, { sweep, reader, timer }: Functions, deadLetters: IQueue): void {
  const stack = Stack.of(scope);
  // Deleting the group deletes the timers that are still in it.
  const group = new ScheduleGroup(scope, 'Schedules', { removalPolicy: RemovalPolicy.DESTROY });

  function invoker(id: string, { functionArn }: IFunction): Role {
    const conditions = {
      StringEquals: { 'aws:SourceAccount': stack.account, 'aws:SourceArn': group.scheduleGroupArn },
    };
    const role = new Role(scope, id, { assumedBy: new ServicePrincipal(SCHEDULER, { conditions }) });
    role.addToPolicy(new PolicyStatement({ actions: ['lambda:InvokeFunction'], resources: [functionArn] }));
    role.addToPolicy(new PolicyStatement({ actions: ['sqs:SendMessage'], resources: [deadLetters.queueArn] }));
    return role;
  }

  function callEachMinute(id: string, roleId: string, lambda: IFunction): void {
    const role = invoker(roleId, lambda);
    const schedule = new CfnSchedule(scope, id, {
      groupName: group.scheduleGroupName,
      scheduleExpression: 'rate(1 minute)',
      flexibleTimeWindow: { mode: 'OFF' },
      target: {
        arn: lambda.functionArn,
        roleArn: role.roleArn,
        input: '{}',
        retryPolicy: { maximumEventAgeInSeconds: 60, maximumRetryAttempts: 0 },
        deadLetterConfig: { arn: deadLetters.queueArn },
      },
    });
    // The schedule must also wait for the role's policy, or its first call could be refused.
    schedule.node.addDependency(role);
  }

  callEachMinute('ReadEachMinute', 'ReaderInvoker', reader);
  callEachMinute('EachMinute', 'SweepInvoker', sweep);

  const { roleArn } = invoker('TimerInvoker', timer);
  const timers = stack.formatArn({
    service: 'scheduler',
    resource: 'schedule',
    resourceName: `${group.scheduleGroupName}/*`,
  });
  const policy = new Policy(scope, 'SetTimers', {
    statements: [
      new PolicyStatement({ actions: ['scheduler:CreateSchedule'], resources: [timers] }),
      new PolicyStatement({
        actions: ['iam:PassRole'],
        resources: [roleArn],
        conditions: { StringEquals: { 'iam:PassedToService': SCHEDULER } },
      }),
    ],
  });
  Validations.of(policy).acknowledge({
    id: 'AwsSolutions-IAM5',
    reason: "A timer is named after its pause. The wildcard covers this deployment's own schedule group only.",
  });
  sweep.role?.attachInlinePolicy(policy);
  addVariables(sweep, {
    FILLWATCH_TIMER_GROUP: group.scheduleGroupName,
    FILLWATCH_TIMER_FUNCTION_ARN: timer.functionArn,
    FILLWATCH_TIMER_ROLE_ARN: roleArn,
    FILLWATCH_DEAD_LETTERS_ARN: deadLetters.queueArn,
  });
}
