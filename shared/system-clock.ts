import { setTimeout as sleep } from 'node:timers/promises';
import type { Clock } from './store/store.ts';

export const systemClock: Clock = { now: () => Date.now(), elapsed: () => performance.now(), sleep: (ms) => sleep(ms) };
