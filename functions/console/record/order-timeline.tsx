import { chainName } from '../../../shared/contract/chain-names.ts';
import type { OrderAnswer } from '../../../shared/contract/order-answers.ts';
import { someOf } from '../../../shared/views/words.ts';
import { gapInWords, type TimelineEntry } from './timeline.tsx';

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

/** Why a fill of the solver's own was refused, if one was. */
export function refusalOf({ refusedFill, opening }: OrderAnswer): string | undefined {
  if (!refusedFill) return undefined;
  const { outputIndex, outputHash } = refusedFill;
  const isKnown =
    outputIndex === null ? opening.outputs.some(({ hash }) => hash === outputHash) : outputIndex < opening.outputCount;
  return isKnown
    ? 'It contradicts another report.'
    : `It names output ${outputIndex ?? outputHash}, which this order does not have.`;
}

function waitDetail({ heldBy, excusedBy, coveredBy, outcome, opening }: OrderAnswer): string {
  if (excusedBy || coveredBy || outcome === 'excluded')
    return 'The order does not count against the solver, whatever is unfilled.';
  if (heldBy) return `It is not judged while it waits for ${chainName(heldBy)}.`;
  const unfilled = opening.outputs.flatMap(({ chain, filled }, i) =>
    filled ? [] : `output ${i} on ${chainName(chain)}`,
  );
  const unless = outcome === 'pending' ? ', unless a check excludes it' : '';
  const rule = `An output still unfilled at this point makes the order a miss${unless}.`;
  return unfilled.length > 0 ? `${rule} Not filled: ${someOf(unfilled)}.` : rule;
}

export function entriesOf(order: OrderAnswer, now: number): TimelineEntry[] {
  const { opening, refund, refusedFill, withdrawal, overdueAt, windowEndsAt, waitEndsAt, reason } = order;
  const { quote } = opening;
  const ends = (at: string) => (Date.parse(at) < now ? 'ended' : 'ends');
  const waitMatters = ['not_filled', 'waiting', 'excused', 'contradicted'].includes(reason);
  const entries: (TimelineEntry | false | null)[] = [
    quote && { at: quote.issuedAt, title: 'Quote issued', tone: 'calm' },
    quote && reason === 'quote_expired' && { at: quote.expiresAt, title: 'Quote expired' },
    { ...opening, title: `Opened on ${chainName(opening.originChain)}`, tone: 'calm' },
    ...order.deposits.map(
      (deposit): TimelineEntry => ({ ...deposit, title: `Deposited on ${chainName(deposit.chain)}`, tone: 'calm' }),
    ),
    ...order.fills.map((fill) => fillEntry(order, fill)),
    refusedFill && {
      ...refusedFill,
      title: "A fill of the solver's own, which could not be recorded",
      tone: 'warn',
      detail: (
        <>
          From <code>{refusedFill.filler}</code>. {refusalOf(order)}
        </>
      ),
    },
    withdrawal && { ...withdrawal, title: 'Withdrawn by the venue', tone: 'calm' },
    overdueAt !== null && {
      at: overdueAt,
      title: 'Found overdue',
      detail: 'That counts towards giving way, and decides nothing about the order.',
    },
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
        detail: waitDetail(order),
      },
  ];
  return entries.filter((entry) => !!entry);
}
