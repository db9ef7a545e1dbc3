import type { Child } from 'hono/jsx';
import { SECOND } from '../../../shared/rules/time.ts';
import { durationInWords } from '../../../shared/views/words.ts';
import { Time } from '../ui/format.tsx';
import type { Tone } from '../ui/parts.tsx';

export interface TimelineEntry {
  at: string;
  title: string;
  /** Absent for a deadline, which is drawn hollow. */
  tone?: Tone;
  detail?: Child;
  /** When the venue reported it, if it is a fact. */
  recordedAt?: string;
  txHash?: string | null;
}

/** Fills and answers are judged to the millisecond, so short gaps keep their fractions. */
export function gapInWords(gap: number): string {
  return gap % SECOND !== 0 && gap < 60 * SECOND ? `${gap / SECOND} seconds` : durationInWords(gap);
}

function offsetOf(at: string, origin: string): string | undefined {
  const gap = Date.parse(at) - Date.parse(origin);
  return gap === 0 ? undefined : `${gap > 0 ? '+' : '−'}${gapInWords(Math.abs(gap))}`;
}

/** In time order, and at the same instant in the order given. Offsets are from `origin`. */
export const Timeline = ({ entries, origin }: { entries: readonly TimelineEntry[]; origin: string }) => (
  <ol class="timeline">
    {entries
      .toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at))
      .map(({ at, title, tone, detail, recordedAt, txHash }) => (
        <li class={tone ?? 'deadline'}>
          <div class="what">
            <strong>{title}</strong>
            <span class="muted">{offsetOf(at, origin)}</span>
          </div>
          <span class="detail">
            <Time at={at} />
            {recordedAt && (
              <>
                , reported <Time at={recordedAt} />
              </>
            )}
          </span>
          {detail && <p>{detail}</p>}
          {txHash && (
            <span class="detail">
              Transaction <code>{txHash}</code>
            </span>
          )}
        </li>
      ))}
  </ol>
);
