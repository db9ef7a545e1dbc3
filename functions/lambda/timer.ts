import * as z from 'zod';
import { parse } from '../../shared/contract/parse.ts';
import { finishPause } from '../../shared/usecases/finish-pause.ts';
import { lambdaHandler } from './handler.ts';

const pauseRef = z.object({ solverId: z.string(), pauseId: z.string() });

/** A pause's one-shot schedule calls it. After an error Lambda tries twice more, then sends a dead letter. */
export const handler = lambdaHandler((context) => async (event: unknown) => {
  try {
    await finishPause(context, parse(pauseRef, event, 'event'));
  } catch (error) {
    context.metrics.add('TimerFailures');
    context.log.error('A timer failed', { event, error });
    throw error;
  }
});
