import type { Child } from 'hono/jsx';
import * as z from 'zod';
import type { OrderAnswer } from '../../../shared/contract/answers.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { id } from '../../../shared/contract/scalars.ts';
import { readOrder } from '../../../shared/usecases/history.ts';
import { type RecordVisit, readQuery, type Screen, type Visit } from '../route.ts';
import { Time } from '../ui/format.tsx';
import { Card, Facts, Heading } from '../ui/parts.tsx';
import { gapInWords, Timeline, type TimelineEntry } from './timeline.tsx';
import { Verdict } from './verdict.tsx';

/** The order or swap that a page is about. */
export const subjectOf = (visit: Visit): string => readQuery(visit, z.object({ id })).id;

function fillEntry({ windowEndsAt, opening }: OrderAnswer, fill: OrderAnswer['fills'][number]): TimelineEntry {
  const lateBy = windowEndsAt ? Date.parse(fill.at) - Date.parse(windowEndsAt) : 0;
  const what = opening.outputCount > 1 || fill.outputIndex > 0 ? `Output ${fill.outputIndex} filled` : 'Filled';
  return {
    ...fill,
    title: `${what} by ${fill.own ? 'the solver' : 'someone else'}`,
    tone: !fill.own ? 'bad' : lateBy > 0 ? 'warn' : 'good',
    detail: (
      <>
        From <code>{fill.filler}</code>
        {lateBy > 0 && `, ${gapInWords(lateBy)} after the window`}
      </>
    ),
  };
}

function entriesOf(order: OrderAnswer, now: number): TimelineEntry[] {
  const { opening, refund, windowEndsAt, waitEndsAt, reason } = order;
  const { quote } = opening;
  const ends = (at: string) => (Date.parse(at) < now ? 'ended' : 'ends');
  const waitMatters = ['not_filled', 'waiting', 'excused'].includes(reason);
  const entries: (TimelineEntry | false | null)[] = [
    quote && { at: quote.issuedAt, title: 'Quote issued', tone: 'calm' },
    quote && reason === 'quote_expired' && { at: quote.expiresAt, title: 'Quote expired' },
    { ...opening, title: `Opened on ${chainName(opening.originChain)}`, tone: 'calm' },
    ...order.fills.map((fill) => fillEntry(order, fill)),
    refund && { ...refund, title: 'Refunded', tone: 'bad' },
    windowEndsAt !== null && {
      at: windowEndsAt,
      title: `Window ${ends(windowEndsAt)}`,
      detail: 'The last instant for a fill to be on time.',
    },
    waitEndsAt !== null &&
      waitMatters && {
        at: waitEndsAt,
        title: `Wait ${ends(waitEndsAt)}`,
        tone: reason === 'not_filled' ? 'bad' : undefined,
        detail: order.heldBy
          ? `It is not judged until the venue has read ${chainName(order.heldBy)} this far.`
          : 'An output still unfilled at this point makes the order a miss.',
      },
  ];
  return entries.filter((entry) => !!entry);
}

function Terms({ opening }: Pick<OrderAnswer, 'opening'>) {
  const { quote, outputs, exclusiveFor } = opening;
  return (
    <Facts
      rows={[
        ['From', chainName(opening.originChain)],
        ['To', outputs.map(({ chain, hasCall }) => chainName(chain) + (hasCall ? ' (with a call)' : '')).join(', ')],
        ['Exclusive to', exclusiveFor ? <code>{exclusiveFor}</code> : 'Nobody'],
        ['Input', opening.inputAmount && <code>{opening.inputAmount}</code>],
        ['Quoted input', quote && <code>{quote.inputAmount}</code>],
        ['Quote', quote?.quoteId && <code>{quote.quoteId}</code>],
        ['Quote expiry', quote && <Time at={quote.expiresAt} />],
        ['Fill deadline', <Time at={opening.fillDeadline} />],
      ]}
    />
  );
}

export const orderScreen = (order: OrderAnswer, now: number, overrides?: Child): Screen => ({
  title: 'Order',
  body: (
    <>
      <Heading title="Order">
        <code>{order.orderId}</code>
      </Heading>
      <Verdict of={order} />
      <div class="pair">
        <Card title="Timeline">
          <Timeline entries={entriesOf(order, now)} origin={order.openedAt} />
        </Card>
        <Card title="Terms">
          <Terms opening={order.opening} />
        </Card>
      </div>
      {overrides}
    </>
  ),
});

export async function orderPage(visit: RecordVisit, overrides?: (order: OrderAnswer) => Child): Promise<Screen> {
  const order = await readOrder(visit.context, subjectOf(visit), visit.solverId);
  return orderScreen(order, visit.now, overrides?.(order));
}
