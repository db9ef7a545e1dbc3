import { chainName } from '../../../shared/contract/chain-names.ts';
import type { SwapAnswer } from '../../../shared/contract/maker-answers.ts';
import type { OrderAnswer } from '../../../shared/contract/order-answers.ts';
import type { PauseAnswer } from '../../../shared/contract/pause-answers.ts';
import { someOf, whereOf } from '../../../shared/views/words.ts';
import { capitalised, roughly, Time } from '../ui/format.tsx';
import { IdLink } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { orderPath, pausePath, swapPath } from '../visit/paths.ts';
import { OutcomeBadge, PauseBadges } from './badges.tsx';

interface Props<Row> {
  base: string;
  rows: readonly Row[];
  empty: string;
}

export const OrdersTable = ({ base, ...table }: Props<OrderAnswer>) => (
  <Table
    {...table}
    columns={[
      ['Order', ({ orderId }) => <IdLink href={orderPath(base, orderId)} id={orderId} />],
      ['Opened', (order) => <Time at={order.openedAt} />],
      [
        'To',
        ({ chains, segment }) => (
          <>
            {someOf(chains.map(chainName))} {segment && <span class="detail">{whereOf({ segment })}</span>}
          </>
        ),
      ],
      ['Outcome', (order) => <OutcomeBadge {...order} />],
      ['Why', (order) => <span class="prose">{order.explanation}</span>],
    ]}
  />
);

export const SwapsTable = ({ base, ...table }: Props<SwapAnswer>) => (
  <Table
    {...table}
    columns={[
      ['Swap', ({ swapId }) => <IdLink href={swapPath(base, swapId)} id={swapId} />],
      ['Offered', (swap) => <Time at={swap.offeredAt} />],
      ['Outcome', (swap) => <OutcomeBadge {...swap} />],
      ['Why', (swap) => <span class="prose">{swap.explanation}</span>],
    ]}
  />
);

/** How long it ran, which for one that was voided meanwhile is not how long it was to run. */
export function lengthOf({ startedAt, endsAt, voidedAt }: PauseAnswer): string {
  const until = (end: string) => roughly(Date.parse(end) - Date.parse(startedAt));
  return voidedAt && voidedAt < endsAt ? `${until(voidedAt)} (${until(endsAt)} planned)` : until(endsAt);
}

export const PausesTable = ({ base, ...table }: Props<PauseAnswer>) => (
  <Table
    {...table}
    columns={[
      ['Where', (pause) => <a href={pausePath(base, pause.id)}>{capitalised(whereOf(pause))}</a>],
      ['Started', (pause) => <Time at={pause.startedAt} />],
      ['Length', lengthOf],
      ['State', (pause) => <PauseBadges pause={pause} />],
      [
        'Why',
        (pause) => (
          <span class="prose">
            {pause.explanation} {pause.voidedBy?.explanation}
          </span>
        ),
      ],
    ]}
  />
);
