import type { Child } from 'hono/jsx';
import type { Refusal } from '../../../shared/errors.ts';
import { RECORDS_KEPT } from '../../../shared/rules/time.ts';
import { NotOnRecord } from '../../../shared/usecases/records/not-on-record.ts';
import { durationInWords } from '../../../shared/views/words.ts';
import { AUDIT_LOG, CONSOLE } from '../visit/paths.ts';
import type { Screen } from '../visit/route.ts';
import { inPlainWords } from './form.tsx';
import { cardScreen } from './parts.tsx';

function notOnRecord({ what }: NotOnRecord): [title: string, explanation: Child] {
  if (what === 'incident') {
    return [
      'This incident is no longer on record',
      <p>
        If a link of the console led here, an operator has removed it. What it had excused or voided stays so.{' '}
        <a href={AUDIT_LOG}>The audit log</a> says what it covered, who removed it and why.
      </p>,
    ];
  }
  return [
    `This ${what} is not on record`,
    <p>
      Records of {what}s expire {durationInWords(RECORDS_KEPT)} after their last fact. A pause keeps its figures for
      longer, and so can name one that has expired. A newer {what} is shown once the venue has reported it, and only
      under its own solver.
    </p>,
  ];
}

function refused({ status, messages }: Refusal): [title: string, explanation: Child] {
  // The API's messages begin with a field's name, which means nothing on a page that was not found.
  if (status === 404) return ['Not found', messages.map((text) => <p>{inPlainWords(text.replace(/^\w+: /, ''))}</p>)];
  const title = status >= 500 ? 'Something went wrong' : 'That did not work';
  return [title, messages.map((text) => <p>{inPlainWords(text)}</p>)];
}

/** Stands in for a page that cannot be shown. */
export function failureScreen(refusal: Refusal, home = CONSOLE): Screen {
  const [title, explanation] = refusal instanceof NotOnRecord ? notOnRecord(refusal) : refused(refusal);
  return cardScreen(title, [explanation, <a href={home}>Back to the console</a>]);
}
