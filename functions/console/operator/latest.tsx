import type { SolversPauseAnswer } from '../../../shared/contract/admin.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import type { LatestMiss } from '../../../shared/usecases/market-history.ts';
import { counted } from '../../../shared/views/words.ts';
import { inspectionPath } from '../paths.ts';
import { PauseBadges } from '../record/badges.tsx';
import { OrderLink, SwapLink } from '../record/tables.tsx';
import { Time } from '../ui/format.tsx';
import { Card, Empty } from '../ui/parts.tsx';
import { type Names, PauseLink, SolverLink } from './parts.tsx';

interface Props<Row> {
  rows: readonly Row[];
  names: Names;
}

export const LatestPauses = ({ rows, names }: Props<SolversPauseAnswer>) => (
  <Card title="Latest pauses">
    {rows.length === 0 ? (
      <Empty>None.</Empty>
    ) : (
      <ul class="rows feed">
        {rows.map((pause) => (
          <li>
            <span>
              <SolverLink solverId={pause.solverId} name={names.get(pause.solverId)} /> · <PauseLink pause={pause} />
            </span>
            <PauseBadges pause={pause} />
            <span class="detail">
              <Time at={pause.startedAt} /> · {pause.explanation}
            </span>
          </li>
        ))}
      </ul>
    )}
  </Card>
);

const destinationOf = ([first = '', ...others]: readonly string[]) =>
  chainName(first) + (others.length > 0 ? ` and ${counted(others.length, 'other')}` : '');

function Miss({ miss, names }: { miss: LatestMiss; names: Names }) {
  const { solverId, at } = miss;
  const base = inspectionPath(solverId);
  const [where, link, explanation] =
    'order' in miss
      ? [destinationOf(miss.order.chains), <OrderLink base={base} id={miss.order.orderId} />, miss.order.explanation]
      : ['Swap', <SwapLink base={base} id={miss.swap.swapId} />, miss.swap.explanation];
  return (
    <li>
      <span>
        <SolverLink solverId={solverId} name={names.get(solverId)} /> · {where}
      </span>
      {link}
      <span class="detail">
        <Time at={at} /> · {explanation}
      </span>
    </li>
  );
}

export const LatestMisses = ({ rows, names }: Props<LatestMiss>) => (
  <Card title="Latest misses">
    {rows.length === 0 ? (
      <Empty>None.</Empty>
    ) : (
      <ul class="rows feed">
        {rows.map((miss) => (
          <Miss miss={miss} names={names} />
        ))}
      </ul>
    )}
  </Card>
);
