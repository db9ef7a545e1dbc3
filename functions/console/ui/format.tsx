import { MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { durationInWords, timeInWords } from '../../../shared/views/words.ts';

/** `at` is an instant as the API gives it. The footer says once that times are UTC. */
export const Time = ({ at }: { at: string }) => (
  <time datetime={at}>{timeInWords(Date.parse(at)).replace(' UTC', '')}</time>
);

/** Past a minute, seconds are noise on a page that does not tick. */
export function roughly(length: number): string {
  const unit = length < MINUTE ? SECOND : MINUTE;
  return durationInWords(Math.round(length / unit) * unit);
}

export const timeLeft = (until: string, now: number): string => roughly(Date.parse(until) - now);

/** A chain with no name goes by its id, such as `eip155:480`, whose letter case matters. */
export const capitalised = (text: string): string =>
  /^[a-z\d-]+:\w/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
