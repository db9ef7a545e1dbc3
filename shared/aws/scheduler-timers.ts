import { createHash } from 'node:crypto';
import {
  ConflictException,
  CreateScheduleCommand,
  SchedulerClient,
  type SchedulerClientConfig,
} from '@aws-sdk/client-scheduler';
import { iso } from '../contract/time.ts';
import type { Timers } from '../outbound/ports.ts';
import { HOUR, SECOND } from '../rules/time.ts';
import { timeouts } from './client-config.ts';

export interface TimerTarget {
  group: string;
  functionArn: string;
  /** The role that Scheduler invokes the function with. */
  roleArn: string;
  deadLettersArn: string;
}

/** One-shot schedules that delete themselves. */
export function schedulerTimers(target: TimerTarget, config: SchedulerClientConfig = {}): Timers {
  const client = new SchedulerClient({ ...timeouts(3000), ...config });
  return {
    async set(ref, at) {
      const input = JSON.stringify(ref);
      // Scheduler takes no fraction of a second, and a timer that came early would find its pause still running.
      const second = iso(Math.ceil(at / SECOND) * SECOND).replace('.000Z', '');
      const command = new CreateScheduleCommand({
        // The ids themselves are too long for a name, and hold colons.
        Name: createHash('sha256').update(input).digest('hex'),
        GroupName: target.group,
        Description: 'probeId' in ref ? 'Answers fillwatch check' : `Ends the pause ${ref.pauseId} of ${ref.solverId}`,
        ScheduleExpression: `at(${second})`,
        ScheduleExpressionTimezone: 'UTC',
        FlexibleTimeWindow: { Mode: 'OFF' },
        ActionAfterCompletion: 'DELETE',
        Target: {
          Arn: target.functionArn,
          RoleArn: target.roleArn,
          Input: input,
          DeadLetterConfig: { Arn: target.deadLettersArn },
          // The sweep has done the work long before, so the default of a day would only delay the alarm.
          RetryPolicy: { MaximumEventAgeInSeconds: HOUR / SECOND, MaximumRetryAttempts: 10 },
        },
      });
      await client.send(command).catch((error) => {
        if (!(error instanceof ConflictException)) throw error;
      });
    },
  };
}
