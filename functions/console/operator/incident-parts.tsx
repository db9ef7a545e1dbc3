import { chainName } from '../../../shared/contract/chain-names.ts';
import type { IncidentAnswer } from '../../../shared/contract/incidents.ts';
import { plural } from '../../../shared/views/words.ts';
import { Time } from '../ui/format.tsx';
import { Badge } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { incidentPath } from './paths.ts';

export const reachOf = ({ chain, solverId }: { chain?: string | null; solverId?: string | null }) =>
  `${solverId ? `solver ${solverId}` : 'all solvers'} on ${chain ? chainName(chain) : 'all chains'}`;

export const ByFillwatch = ({ declaredBy }: Pick<IncidentAnswer, 'declaredBy'>) =>
  declaredBy === 'fillwatch' ? <Badge tone="calm">Declared by Fillwatch</Badge> : null;

function ProgressBadge({ state, excused }: IncidentAnswer['progress']) {
  switch (state) {
    case 'applying':
      return <Badge tone="warn">Applying</Badge>;
    case 'rechecking':
      return <Badge tone="warn">Rechecking</Badge>;
    case 'done':
      return excused > 0 ? <Badge tone="good">Applied</Badge> : <Badge tone="calm">No earlier miss</Badge>;
  }
}

export const IncidentProgress = ({ progress }: IncidentAnswer) => (
  <>
    <ProgressBadge {...progress} />
    <span class="detail">
      {plural(progress.excused, 'earlier miss', 'earlier misses')} excused, {progress.examined} examined
    </span>
  </>
);

export const Until = ({ to }: { to: string | null }) => (to ? <Time at={to} /> : <>Until ended</>);

const Covers = (incident: IncidentAnswer) => (
  <>
    <a href={incidentPath(incident.id)}>For {reachOf(incident)}</a> <ByFillwatch {...incident} />
  </>
);

export const IncidentsTable = (props: { rows: readonly IncidentAnswer[]; empty: string }) => (
  <Table
    {...props}
    columns={[
      ['Incident', Covers],
      ['From', ({ from }) => <Time at={from} />],
      ['To', Until],
      ['Progress', IncidentProgress],
      ['Note', ({ note }) => <span class="prose typed">{note}</span>],
    ]}
  />
);
