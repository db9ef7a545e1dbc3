import * as z from 'zod';
import { parse } from '../../shared/contract/parse.ts';
import { fireTimer } from '../../shared/usecases/fire-timer.ts';
import { lambdaHandler } from './handler.ts';

const timerRef = z.union([z.object({ solverId: z.string(), pauseId: z.string() }), z.object({ probeId: z.string() })]);

/** A one-shot schedule calls it. After an error Lambda tries twice more, then sends a dead letter. */
export const handler = lambdaHandler((context) => async (event: unknown) => {
  try {
    await fireTimer(context, parse(timerRef, event, 'event'));
  } catch (error) {
    context.metrics.add('TimerFailures');
    context.log.error('A timer failed', { event, error });
    throw error;
  }
});
