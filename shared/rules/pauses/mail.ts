import type { Policy } from '../policy.ts';
import { DAY } from '../time.ts';
import type { Pause } from './pause.ts';

export interface MailPlan<P> {
  /** The pauses that share an email now. */
  tell: P[];
  /** Whether that email takes the day's slot. */
  takesSlot: boolean;
  held: P[];
  /** When the held ones may be told. */
  heldUntil: number;
}

/** `slotTakenAt` is when the solver last got an email about a pause that the cap applies to. */
export function planMail<P extends Pick<Pause, 'reason'>>(
  untold: readonly P[],
  slotTakenAt: number | undefined,
  { email }: Policy,
  now: number,
): MailPlan<P> {
  const isCapped = (pause: P) => email.cap === 'all' || pause.reason === 'trial_failed';
  const heldUntil = slotTakenAt === undefined ? 0 : slotTakenAt + DAY;
  if (now >= heldUntil) return { tell: [...untold], takesSlot: untold.some(isCapped), held: [], heldUntil };
  return {
    tell: untold.filter((pause) => !isCapped(pause)),
    takesSlot: false,
    held: untold.filter(isCapped),
    heldUntil,
  };
}
