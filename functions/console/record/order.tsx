import type { Child } from 'hono/jsx';
import * as z from 'zod';
import { chainName } from '../../../shared/contract/chain-names.ts';
import type { OrderAnswer } from '../../../shared/contract/order-answers.ts';
import { id } from '../../../shared/contract/scalars.ts';
import { readOrder } from '../../../shared/usecases/records/records.ts';
import { segmentInWords } from '../../../shared/views/order-words.ts';
import { someOf } from '../../../shared/views/words.ts';
import { Time } from '../ui/format.tsx';
import { Card, Facts, Heading } from '../ui/parts.tsx';
import { type RecordVisit, readQuery, type Screen, type Visit } from '../visit/route.ts';
import { entriesOf, refusalOf } from './order-timeline.tsx';
import { Outputs } from './outputs.tsx';
import { strangersHint } from './strangers.tsx';
import { Timeline } from './timeline.tsx';
import { Verdict } from './verdict.tsx';

/** The order or swap that a page is about. */
export const subjectOf = (visit: Visit): string => readQuery(visit, z.object({ id })).id;

function Terms({ order }: { order: OrderAnswer }) {
  const { opening, chains } = order;
  const { quote, exclusiveFor } = opening;
  return (
    <Facts
      rows={[
        ['From', chainName(opening.originChain)],
        ['To', someOf(chains.map(chainName))],
        ['Segment', segmentInWords(order)],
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

const headlineOf = ({ heldBy, waitsFor }: OrderAnswer) =>
  heldBy
    ? `Waiting for the ${waitsFor === 'recipient' ? 'recipient check' : waitsFor} on ${chainName(heldBy)}`
    : undefined;

export const orderScreen = (order: OrderAnswer, now: number, overrides?: Child, hint?: Child): Screen => ({
  title: 'Order',
  body: (
    <>
      <Heading title="Order">
        <code>{order.orderId}</code>
      </Heading>
      <Verdict of={order} headline={headlineOf(order)} />
      {order.outcome === 'missed' && order.refusedFill && (
        <p class="note warn">
          A fill of the solver's own was reported, and refused. {refusalOf(order)} If it did fill this order, the venue
          can report it again, or its operator can excuse the miss.
        </p>
      )}
      {order.check && (
        <p class="detail">
          Every would-be miss passes the same checks. This order{' '}
          {order.outcome === 'pending' ? 'is held' : 'was excluded'} by the <strong>{order.check}</strong> check.
        </p>
      )}
      {hint}
      <div class="pair">
        <Card title="Timeline">
          <Timeline entries={entriesOf(order, now)} origin={order.openedAt} />
        </Card>
        <Card title="Terms">
          <Terms order={order} />
        </Card>
      </div>
      <Outputs order={order} />
      {overrides}
    </>
  ),
});

export async function orderPage(visit: RecordVisit, overrides?: (order: OrderAnswer) => Child): Promise<Screen> {
  const order = await readOrder(visit.context, subjectOf(visit), visit.solverId);
  return orderScreen(order, visit.now, overrides?.(order), await strangersHint(visit, order));
}
