import type { IncidentAnswer } from '../../../shared/contract/incidents.ts';
import { reachOf } from '../../../shared/views/incident.ts';
import { capitalised, Time } from '../ui/format.tsx';
import { Badge } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { excusedInWords } from './parts.tsx';
import { incidentPath } from './paths.ts';

const STATE_TONES = { upcoming: 'calm', open: 'warn', ended: 'calm' } as const;

export const IncidentBadges = ({ state, declaredBy }: IncidentAnswer) => (
  <span class="badges">
    <Badge tone={STATE_TONES[state]}>{capitalised(state)}</Badge>
    {declaredBy === 'fillwatch' && <Badge tone="calm">Declared by Fillwatch</Badge>}
  </span>
);

export const Excused = ({ excused, progress }: IncidentAnswer) => (
  <>
    {excusedInWords(excused)}
    {progress.state !== 'done' && <span class="detail">Earlier misses are still being checked.</span>}
  </>
);

export const Until = ({ to }: { to: string | null }) => (to ? <Time at={to} /> : <>Until ended</>);

export const IncidentsTable = (props: { rows: readonly IncidentAnswer[]; empty: string }) => (
  <Table
    {...props}
    columns={[
      ['Incident', (incident) => <a href={incidentPath(incident.id)}>For {reachOf(incident)}</a>],
      ['State', IncidentBadges],
      ['From', ({ from }) => <Time at={from} />],
      ['To', Until],
      ['Excused', Excused],
      ['Note', ({ note }) => <span class="prose typed">{note}</span>],
    ]}
  />
);
