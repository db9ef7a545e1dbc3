import { chainName } from '../../shared/contract/chain-names.ts';
import type { IncidentAnswer, IncidentPreview } from '../../shared/contract/incidents.ts';
import type { SolversPauseAnswer } from '../../shared/contract/pause-answers.ts';
import { previewInWords } from '../../shared/views/incident.ts';
import { whereOf } from '../../shared/views/words.ts';
import { admin, adminList, type Listing, listCommand, type Noted, path } from '../remote/service.ts';
import { show } from '../terminal/output.ts';
import { type Columns, table, when } from '../terminal/tables.ts';

const COLUMNS: Columns<IncidentAnswer> = {
  Id: (row) => row.id,
  Chain: (row) => (row.chain ? chainName(row.chain) : 'all'),
  Solver: (row) => row.solverId ?? 'all',
  From: (row) => when(row.from),
  To: (row) => when(row.to),
  State: (row) => row.state,
  Progress: (row) => row.progress.state,
  Excused: (row) => row.excused,
  By: (row) => row.declaredBy,
  Note: (row) => row.note,
};

export const listIncidents = listCommand('/incidents', COLUMNS);

interface IncidentOptions extends Noted {
  chain?: string;
  solver?: string;
  from: string;
  to?: string;
}

export async function previewIncident(options: IncidentOptions): Promise<void> {
  const { chain, solver: solverId, from, to } = options;
  const call = { body: { chain, solverId, from, to }, repeatable: true };
  show(options, await admin<IncidentPreview>(options, 'POST', '/incidents/preview', call), previewLines);
}

function previewLines(preview: IncidentPreview): string[] {
  const { warnings, affected } = preview;
  const lines = [...warnings, ...previewInWords(preview), 'Nothing has been changed.'];
  if (affected.length === 0) return lines;
  return [
    ...lines,
    '',
    ...table(affected, {
      Solver: (row) => row.solverId,
      Misses: (row) => row.misses,
      'Pauses voided': (row) =>
        row.pauses.map((pause) => whereOf(pause) + (pause.running ? ' (running)' : '')).join(', '),
    }),
  ];
}

export async function listVoidedPauses(id: string, options: Listing): Promise<void> {
  show(options, await adminList<SolversPauseAnswer>(options, path`/incidents/${id}/pauses`), (pauses) =>
    table(
      pauses,
      { Solver: (row) => row.solverId, Pause: (row) => row.id, Scope: whereOf, Started: (row) => when(row.startedAt) },
      'It has voided no pause.',
    ),
  );
}

export async function declareIncident(options: IncidentOptions): Promise<void> {
  const { chain, solver: solverId, from, to, note } = options;
  const incident = await admin<IncidentAnswer>(options, 'POST', '/incidents', {
    body: { chain, solverId, from, to, note },
  });
  show(options, incident, () => table([incident], COLUMNS));
}

export async function endIncident(id: string, options: Noted & { to?: string }): Promise<void> {
  const body = { to: options.to, note: options.note };
  const incident = await admin<IncidentAnswer>(options, 'POST', path`/incidents/${id}/end`, { body });
  show(options, incident, () => table([incident], COLUMNS));
}

export async function removeIncident(id: string, options: Noted): Promise<void> {
  await admin(options, 'DELETE', path`/incidents/${id}`, { query: { note: options.note } });
  show(options, { removed: id }, () => [`Removed the incident ${id}. What it has excused stays excused.`]);
}
