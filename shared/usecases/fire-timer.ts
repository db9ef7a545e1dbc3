import type { TimerRef } from '../outbound/ports.ts';
import { noteProbeFired } from './check/probe.ts';
import type { Context } from './context.ts';
import { finishPause } from './finish-pause.ts';

export const fireTimer = (context: Context, ref: TimerRef): Promise<void> =>
  'probeId' in ref ? noteProbeFired(context, ref.probeId) : finishPause(context, ref);
