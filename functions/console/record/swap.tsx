import type { Child } from 'hono/jsx';
import type { SwapAnswer } from '../../../shared/contract/maker-answers.ts';
import { readSwap } from '../../../shared/usecases/records/records.ts';
import { Card, Heading } from '../ui/parts.tsx';
import type { RecordVisit, Screen } from '../visit/route.ts';
import { subjectOf } from './order.tsx';
import { gapInWords, Timeline, type TimelineEntry } from './timeline.tsx';
import { Verdict } from './verdict.tsx';

const messageOf = ({ messageHash }: { messageHash: string | null }) =>
  messageHash && (
    <>
      Message hash <code>{messageHash}</code>
    </>
  );

function answerEntry(
  submitted: NonNullable<SwapAnswer['submitted']>,
  { deadline, makerSigner }: SwapAnswer,
): TimelineEntry {
  const lateBy = Date.parse(submitted.at) - Date.parse(deadline);
  const when = lateBy > 0 ? `${gapInWords(lateBy)} late` : 'in time';
  const signer = makerSigner === null ? '' : ` of signer ${makerSigner}, counting from 0`;
  const fault = submitted.tampered
    ? ', with a changed or unreadable transaction'
    : submitted.unsigned
      ? `, without a valid signature${signer}`
      : '';
  return {
    ...submitted,
    title: `Answered ${when}${fault}`,
    tone: lateBy > 0 || fault ? 'bad' : 'good',
    detail: messageOf(submitted),
  };
}

const LATER_VERSION = 'Fillwatch cannot read this version of transaction, so the answer is not examined.';

function entriesOf(swap: SwapAnswer): TimelineEntry[] {
  const { offer, submitted, confirmed, failed, expired, withdrawn, deadline } = swap;
  const entries: (TimelineEntry | null)[] = [
    { ...offer, title: 'Offered', tone: 'calm', detail: offer.laterVersion ? LATER_VERSION : messageOf(offer) },
    submitted && answerEntry(submitted, swap),
    confirmed && { ...confirmed, title: 'Confirmed on chain', tone: 'good' },
    failed && { ...failed, title: 'Failed on chain', tone: 'warn' },
    withdrawn && { ...withdrawn, title: 'Withdrawn by the venue', tone: 'calm' },
    { at: deadline, title: 'Last-look deadline', detail: 'The last instant for an answer to be in time.' },
    expired && { ...expired, title: 'Expired', tone: 'bad' },
  ];
  return entries.filter((entry) => entry !== null);
}

export async function swapPage(visit: RecordVisit, overrides?: (swap: SwapAnswer) => Child): Promise<Screen> {
  const swap = await readSwap(visit.context, subjectOf(visit), visit.solverId);
  const body = (
    <>
      <Heading title="Swap">
        <code>{swap.swapId}</code>
      </Heading>
      <Verdict of={swap} />
      <Card title="Timeline">
        <Timeline entries={entriesOf(swap)} origin={swap.offeredAt} />
      </Card>
      {overrides?.(swap)}
    </>
  );
  return { title: 'Swap', body };
}
