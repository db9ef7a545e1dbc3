import { chainName } from '../../../shared/contract/chain-names.ts';
import type { SolversPauseAnswer } from '../../../shared/contract/pause-answers.ts';
import type { LatestMiss } from '../../../shared/usecases/records/latest.ts';
import { someOf } from '../../../shared/views/words.ts';
import { PauseBadges } from '../record/badges.tsx';
import { Time } from '../ui/format.tsx';
import { Card, Empty } from '../ui/parts.tsx';
import { inspectionPath, orderPath, swapPath } from '../visit/paths.ts';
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

function Miss({ miss, names }: { miss: LatestMiss; names: Names }) {
  const { solverId, at } = miss;
  const base = inspectionPath(solverId);
  const [href, what, { explanation }] =
    'order' in miss
      ? [orderPath(base, miss.order.orderId), `Order to ${someOf(miss.order.chains.map(chainName))}`, miss.order]
      : [swapPath(base, miss.swap.swapId), 'Swap', miss.swap];
  return (
    <li>
      <span>
        <SolverLink solverId={solverId} name={names.get(solverId)} /> · <a href={href}>{what}</a>
      </span>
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
