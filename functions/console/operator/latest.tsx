import type { Child } from 'hono/jsx';
import { chainName } from '../../../shared/contract/chain-names.ts';
import type { SolversPauseAnswer } from '../../../shared/contract/pause-answers.ts';
import type { LatestMiss } from '../../../shared/usecases/records/latest.ts';
import { someOf } from '../../../shared/views/words.ts';
import { PauseBadges } from '../record/badges.tsx';
import { Time } from '../ui/format.tsx';
import { Card, Empty } from '../ui/parts.tsx';
import { inspectionPath, orderPath, swapPath } from '../visit/paths.ts';
import { type Names, PauseLink, SolverLink } from './parts.tsx';

interface Entry {
  solverId: string;
  link: Child;
  badges?: Child;
  at: string;
  explanation: string;
}

export const pauseEntry = (pause: SolversPauseAnswer): Entry => ({
  ...pause,
  link: <PauseLink pause={pause} />,
  badges: <PauseBadges pause={pause} />,
  at: pause.startedAt,
});

export function missEntry(miss: LatestMiss): Entry {
  const base = inspectionPath(miss.solverId);
  const [href, what, { explanation }] =
    'order' in miss
      ? [orderPath(base, miss.order.orderId), `Order to ${someOf(miss.order.chains.map(chainName))}`, miss.order]
      : [swapPath(base, miss.swap.swapId), 'Swap', miss.swap];
  return { ...miss, link: <a href={href}>{what}</a>, explanation };
}

export const Latest = ({ title, entries, names }: { title: string; entries: readonly Entry[]; names: Names }) => (
  <Card title={title}>
    {entries.length === 0 ? (
      <Empty>None.</Empty>
    ) : (
      <ul class="rows feed">
        {entries.map(({ solverId, link, badges, at, explanation }) => (
          <li>
            <span>
              <SolverLink solverId={solverId} name={names.get(solverId)} /> · {link}
            </span>
            {badges}
            <span class="detail">
              <Time at={at} /> · {explanation}
            </span>
          </li>
        ))}
      </ul>
    )}
  </Card>
);
