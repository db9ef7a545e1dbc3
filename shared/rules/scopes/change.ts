import type { Era } from '../operator/shadow.ts';
import type { VoidCause } from '../pauses/correction.ts';
import type { Evidence, Pause } from '../pauses/pause.ts';

/**
 * Something that happened to a scope and that its solver should hear of. `era` says whether it is enforced. A new pause
 * may replace one that was left over from shadow mode.
 */
export type Change = { at: number; era: Era } & (
  | { type: 'paused'; pause: Pause; replacedId: string | undefined }
  | { type: 'ended'; pauseId: string }
  | { type: 'voided'; pauseId: string; wasRunning: boolean; cause: VoidCause }
  | { type: 'trial_passed'; trial: number }
  /** Its streak on the chain has reached the limit. It is next tried at `until`, unless it fills an order on time. */
  | { type: 'gives_way'; orders: number; until: number }
  /** The next miss would pause the scope. */
  | { type: 'warning'; evidence: Evidence }
);
