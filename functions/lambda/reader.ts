import { readChains } from '../../shared/usecases/reader/read.ts';
import { lambdaHandler } from './handler.ts';

/** Scheduler calls it each minute. */
export const handler = lambdaHandler((context) => () => readChains(context));
