import type { ChainAnswer, IncidentAnswer } from '../../shared/contract/admin.ts';
import { chainName } from '../../shared/contract/chain-names.ts';
import type { List } from '../../shared/contract/lists.ts';
import { SECOND } from '../../shared/rules/time.ts';
import { durationInWords } from '../../shared/views/words.ts';
import { admin, adminList, type Listing, type Noted, path, type Remote } from '../remote/service.ts';
import { show } from '../terminal/output.ts';
import { table, when } from '../terminal/tables.ts';

const incidentTable = (incidents: IncidentAnswer[]) =>
  table(incidents, {
    Id: (row) => row.id,
    Chain: (row) => (row.chain ? chainName(row.chain) : 'all'),
    Solver: (row) => row.solverId ?? 'all',
    From: (row) => when(row.from),
    To: (row) => when(row.to) ?? 'open',
    Progress: (row) => row.progress.state,
    Excused: (row) => row.progress.excused,
    Note: (row) => row.note,
  });

export async function listIncidents(options: Listing): Promise<void> {
  show(options, await adminList<IncidentAnswer>(options, '/incidents'), incidentTable);
}

interface IncidentOptions extends Noted {
  chain?: string;
  solver?: string;
  from: string;
  to?: string;
}

export async function declareIncident(options: IncidentOptions): Promise<void> {
  const { chain, solver: solverId, from, to, note } = options;
  // The API takes any id, and a misspelt one would excuse nobody.
  if (solverId !== undefined) await admin(options, 'GET', path`/solvers/${solverId}`);
  const incident = await admin<IncidentAnswer>(options, 'POST', '/incidents', {
    body: { chain, solverId, from, to, note },
  });
  show(options, incident, () => incidentTable([incident]));
}

export async function endIncident(id: string, options: Noted & { to?: string }): Promise<void> {
  const body = { to: options.to, note: options.note };
  const incident = await admin<IncidentAnswer>(options, 'POST', path`/incidents/${id}/end`, { body });
  show(options, incident, () => incidentTable([incident]));
}

export async function removeIncident(id: string, options: Noted): Promise<void> {
  await admin(options, 'DELETE', path`/incidents/${id}`, { query: { note: options.note } });
  show(options, { removed: id }, () => [`Removed the incident ${id}. What it has excused stays excused.`]);
}

export async function listChains(options: Remote): Promise<void> {
  const { data } = await admin<List<ChainAnswer>>(options, 'GET', '/chains');
  show(options, data, (chains) =>
    table(
      chains,
      {
        Chain: (row) => row.chain,
        Name: (row) => chainName(row.chain),
        'Read up to': (row) => when(row.indexedTo),
        Behind: (row) => durationInWords(row.lagSeconds * SECOND),
        Reported: (row) => when(row.reportedAt),
      },
      'No indexer has reported its progress.',
    ),
  );
}

export async function forgetChain(chain: string, options: Noted): Promise<void> {
  await admin(options, 'DELETE', path`/chains/${chain}`, { query: { note: options.note } });
  show(options, { forgotten: chain }, () => [
    `Orders to chain ${chain} no longer wait for its indexer, until it reports again.`,
  ]);
}
