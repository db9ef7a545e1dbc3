import { schedulerTimers } from '../../shared/aws/scheduler-timers.ts';
import { readVariables } from '../../shared/deployment.ts';
import { sweep } from '../../shared/usecases/sweep/sweep.ts';
import { lambdaHandler } from './handler.ts';
import { portalContext } from './portal-context.ts';

/** Scheduler calls it each minute. */
export const handler = lambdaHandler((context) => {
  const variables = readVariables('timers');
  const timers = schedulerTimers({
    group: variables.FILLWATCH_TIMER_GROUP,
    functionArn: variables.FILLWATCH_TIMER_FUNCTION_ARN,
    roleArn: variables.FILLWATCH_TIMER_ROLE_ARN,
    deadLettersArn: variables.FILLWATCH_DEAD_LETTERS_ARN,
  });
  const sweepContext = { ...portalContext(context), timers };
  return () => sweep(sweepContext);
});
