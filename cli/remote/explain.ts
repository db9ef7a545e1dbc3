import { chainName } from '../../shared/contract/chain-names.ts';
import type { SwapAnswer } from '../../shared/contract/maker-answers.ts';
import type { OrderAnswer } from '../../shared/contract/order-answers.ts';
import { segmentInWords } from '../../shared/views/order-words.ts';
import { fields, table, when } from '../terminal/tables.ts';

interface Happening {
  at: string;
  what: string;
  recordedAt?: string;
  txHash?: string | null;
}

/** The facts and the deadlines in one sequence, which is enough to check the outcome by hand. */
function sequence(start: string, happenings: (Happening | null)[]): string[] {
  const known = happenings
    .filter((happening) => happening !== null)
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return table(known, {
    Time: ({ at }) => when(at),
    After: ({ at }) => `${(Date.parse(at) - Date.parse(start)) / 1000} s`,
    What: ({ what }) => what,
    Recorded: ({ recordedAt }) => when(recordedAt),
    ...(known.some(({ txHash }) => txHash) && { Transaction: ({ txHash }: Happening) => txHash }),
  });
}

const verdictOf = ({ solverId, outcome, reason, explanation, excusedBy, backfilled }: OrderAnswer | SwapAnswer) => ({
  Solver: solverId ?? 'nobody',
  Outcome: `${outcome} (${reason})`,
  Why: explanation,
  'Excused by': excusedBy,
  Imported: backfilled ? 'yes, as backfill' : null,
});

export function orderLines(order: OrderAnswer): string[] {
  const { opening, fills, refusedFill, refund, withdrawal } = order;
  const { quote } = opening;
  const deadline = (at: string | null | undefined, what: string) => (at ? { at, what } : null);
  return [
    ...fields({
      Order: order.orderId,
      ...verdictOf(order),
      Route: `${chainName(opening.originChain)} to ${order.chains.map(chainName).join(', ')}`,
      Segment: segmentInWords(order),
      'Exclusive for': opening.exclusiveFor,
      Input: opening.inputAmount && opening.inputAmount + (quote ? ` (quoted ${quote.inputAmount})` : ''),
      ...Object.fromEntries(opening.outputs.map((output, i) => [`Output ${i}`, outputInWords(output)])),
      'Quoted outputs': quote?.outputs?.map(assetInWords).join('; '),
      Withdrawal: withdrawal?.detail,
    }),
    '',
    ...sequence(order.openedAt, [
      quote && { at: quote.issuedAt, what: `quoted by ${quote.solverId}` },
      { ...opening, what: 'opened' },
      ...fills.map((fill) => ({
        ...fill,
        what: `output ${fill.outputIndex} filled by ${fill.filler} (${fill.own ? "the solver's" : 'someone else'})`,
      })),
      refusedFill && { ...refusedFill, what: `a fill by ${refusedFill.filler} (the solver's), refused as a conflict` },
      refund && { ...refund, what: 'refunded' },
      withdrawal && { ...withdrawal, what: 'withdrawn by the venue' },
      deadline(quote?.expiresAt, 'quote expires'),
      deadline(order.windowEndsAt, 'window ends'),
      deadline(order.overdueAt, 'found overdue'),
      deadline(order.waitEndsAt, 'wait ends'),
    ]),
  ];
}

type Output = OrderAnswer['opening']['outputs'][number];

const assetInWords = ({ chain, token, amount }: Pick<Output, 'chain' | 'token' | 'amount'>) =>
  [amount, token && `of ${token}`, `on ${chainName(chain)}`].filter(Boolean).join(' ');

const outputInWords = (output: Output) =>
  `${assetInWords(output)}${output.hasCall ? ', with a call' : ''}: ${output.filled ? 'filled' : 'unfilled'}`;

export function swapLines(swap: SwapAnswer): string[] {
  const { offer, submitted, confirmed, failed, expired, withdrawn } = swap;
  const fault = submitted?.tampered ? ', tampered with' : submitted?.unsigned ? ", without the maker's signature" : '';
  return [
    ...fields({
      Swap: swap.swapId,
      ...verdictOf(swap),
      Stream: offer.streamId,
      Failure: failed?.detail,
      Withdrawal: withdrawn?.detail,
    }),
    '',
    ...sequence(swap.offeredAt, [
      { ...offer, what: 'offered' },
      submitted && { ...submitted, what: `submitted${fault}` },
      { at: swap.deadline, what: 'last-look deadline' },
      confirmed && { ...confirmed, what: 'confirmed on chain' },
      failed && { ...failed, what: 'failed on chain' },
      expired && { ...expired, what: 'reported as expired' },
      withdrawn && { ...withdrawn, what: 'withdrawn by the venue' },
    ]),
  ];
}
