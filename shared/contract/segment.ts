import type { Segment } from '../rules/ids.ts';
import { remembering, scalar, Unreadable } from './parse.ts';

const FORM = '1 to 32 of a-z 0-9 -, in any letter case';

export function readSegment(value: string | number): Segment {
  const text = String(value);
  if (!/^[A-Za-z0-9-]{1,32}$/.test(text)) throw new Unreadable(`must be ${FORM}`);
  return text.toLowerCase() as Segment;
}

export const segment = scalar(FORM, remembering(readSegment));
