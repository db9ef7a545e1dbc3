import type { Child } from 'hono/jsx';
import type { SwapAnswer } from '../../../shared/contract/maker-answers.ts';
import { readSwap } from '../../../shared/usecases/history.ts';
import type { RecordVisit, Screen } from '../route.ts';
import { Card, Heading } from '../ui/parts.tsx';
import { subjectOf } from './order.tsx';
import { gapInWords, Timeline, type TimelineEntry } from './timeline.tsx';
import { Verdict } from './verdict.tsx';

const messageOf = ({ messageHash }: { messageHash: string | null }) =>
  messageHash && (
    <>
      Message hash <code>{messageHash}</code>
    </>
  );

function answerEntry(submitted: NonNullable<SwapAnswer['submitted']>, deadline: string): TimelineEntry {
  const lateBy = Date.parse(submitted.at) - Date.parse(deadline);
  const when = lateBy > 0 ? `${gapInWords(lateBy)} late` : 'in time';
  return {
    ...submitted,
    title: `Answered ${when}${submitted.tampered ? ', with a changed or unreadable transaction' : ''}`,
    tone: lateBy > 0 || submitted.tampered ? 'bad' : 'good',
    detail: messageOf(submitted),
  };
}

function entriesOf({ offer, submitted, confirmed, failed, expired, deadline }: SwapAnswer): TimelineEntry[] {
  const entries: (TimelineEntry | null)[] = [
    { ...offer, title: 'Offered', tone: 'calm', detail: messageOf(offer) },
    submitted && answerEntry(submitted, deadline),
    confirmed && { ...confirmed, title: 'Confirmed on chain', tone: 'good' },
    failed && { ...failed, title: 'Failed on chain', tone: 'warn' },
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
