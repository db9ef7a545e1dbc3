import type { MakerAnswer } from '../contract/maker-answers.ts';
import { isoOrNull } from '../contract/time.ts';
import { makerStatus } from '../rules/maker.ts';
import type { Restriction } from '../rules/restriction.ts';

export function makerView(restriction: Restriction | undefined, now: number): MakerAnswer {
  const status = makerStatus(restriction, now);
  return { ...status, suspendedUntil: isoOrNull(status.suspendedUntil) };
}
