import type { PulseAnswer } from '../../shared/contract/blackouts.ts';
import { chainName } from '../../shared/contract/chain-names.ts';
import { adminList, type Listing } from '../remote/service.ts';
import { show } from '../terminal/output.ts';
import { fields, table, when } from '../terminal/tables.ts';

const pulseLines = ({ chain, latestFillAt, hours, blackouts }: PulseAnswer): string[] => [
  ...fields({ Chain: `${chainName(chain)} (${chain})`, 'Latest fill': when(latestFillAt) ?? 'none on record' }),
  ...table(hours, {
    Hour: (hour) => when(hour.from),
    'Minutes with a fill': (hour) => hour.filled.length,
    'With a failure': (hour) => hour.failed.length,
    'In a blackout': (hour) => hour.blackout.length,
  }),
  ...table(
    blackouts,
    {
      'Blackout from': (row) => when(row.from),
      To: (row) => when(row.to),
      State: (row) => row.state + (row.stoodStill ? ', no new block' : ''),
      Excused: (row) => row.excused,
      Witnesses: (row) => row.witnesses.map(({ solverId }) => solverId).join(', '),
    },
    'No recent blackout.',
  ),
];

export async function listBlackouts(options: Listing): Promise<void> {
  const chains = await adminList<PulseAnswer>(options, '/blackouts');
  show(options, chains, () =>
    chains.length === 0
      ? ['No chain has had a fill or an overdue order yet.']
      : chains.flatMap((one) => ['', ...pulseLines(one)]).slice(1),
  );
}
