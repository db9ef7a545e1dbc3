import { pageQuery } from '../../../shared/contract/lists.ts';
import { parse } from '../../../shared/contract/parse.ts';
import { label } from '../../../shared/contract/scalars.ts';
import type { Chain } from '../../../shared/rules/ids.ts';
import {
  endIncident,
  listOverlapping,
  readIncident,
  removeIncident,
} from '../../../shared/usecases/incidents/incidents.ts';
import { readNames } from '../../../shared/usecases/records/directory.ts';
import { listPausesVoidedBy } from '../../../shared/usecases/records/latest.ts';
import { overlapsInWords, reachOf } from '../../../shared/views/incident.ts';
import { Time } from '../ui/format.tsx';
import { Card, Facts, Heading } from '../ui/parts.tsx';
import { askFirst } from '../ui/question.tsx';
import { Pager, Table } from '../ui/table.tsx';
import { done, type OperatorVisit, type Route, readQuery } from '../visit/route.ts';
import { Excused, IncidentBadges, Until } from './incident-parts.tsx';
import { operatorOf } from './operator.ts';
import { ActionCard, PauseLink, SolverLink } from './parts.tsx';
import { INCIDENTS } from './paths.ts';

const ENDING =
  'It excuses no order that is opened from now on. Those opened before are still excused if they are missed.';
const REMOVING = 'It excuses nothing more, whenever an order was opened. What it has excused or voided stays so.';

const incidentOf = ({ context, exchange }: OperatorVisit) =>
  readIncident(context, parse(label, exchange.req.param('id'), 'id'));

/** Ending or removing an incident changes little while another covers the same orders. */
async function changeIncident(visit: OperatorVisit, verb: 'End' | 'Remove') {
  const { context, now } = visit;
  const [operator, incident] = [operatorOf(visit), await incidentOf(visit)];
  const { id, solverId, chain, from, to } = incident;
  const others = await listOverlapping(context, {
    solverId: solverId ?? undefined,
    chain: (chain ?? undefined) as Chain | undefined,
    from: verb === 'End' ? now : Date.parse(from),
    to: to === null ? undefined : Date.parse(to),
  });
  const overlaps = overlapsInWords(others.filter((other) => other.id !== id));
  const what = `incident for ${reachOf(incident)}`;
  if (!visit.isConfirmed) {
    const body = <p>{[verb === 'End' ? ENDING : REMOVING, ...overlaps].join(' ')}</p>;
    return askFirst(visit, { title: `${verb} the ${what}?`, body, submit: `${verb} incident` });
  }
  await (verb === 'End' ? endIncident(context, id, undefined, operator) : removeIncident(context, id, operator));
  const result = [`The ${what} is ${verb === 'End' ? 'ended' : 'removed'}.`, ...overlaps].join(' ');
  return done(visit, result, verb === 'End' ? undefined : INCIDENTS);
}

export const incidentRoute: Route<OperatorVisit> = {
  path: '/incidents/:id',
  async page(visit) {
    const { context } = visit;
    const incident = await incidentOf(visit);
    const voided = await listPausesVoidedBy(context, incident.id, readQuery(visit, pageQuery));
    const names = await readNames(context, voided.data);
    const title = `Incident for ${reachOf(incident)}`;
    const body = (
      <>
        <Heading title={title} badge={<IncidentBadges {...incident} />} />
        <div class="card">
          <Facts
            rows={[
              ['Note', <span class="typed">{incident.note}</span>],
              ['From', <Time at={incident.from} />],
              ['To', <Until to={incident.to} />],
              ['Declared', <Time at={incident.createdAt} />],
              ['Excused', <Excused {...incident} />],
            ]}
          />
        </div>
        <Card title="Pauses that it voided">
          <Table
            rows={voided.data}
            empty={incident.progress.state === 'done' ? 'None.' : 'None so far.'}
            columns={[
              ['Solver', ({ solverId }) => <SolverLink solverId={solverId} name={names.get(solverId)} />],
              ['Where', (pause) => <PauseLink pause={pause} />],
              ['Started', ({ startedAt }) => <Time at={startedAt} />],
              ['Voided', ({ voidedAt }) => voidedAt && <Time at={voidedAt} />],
            ]}
          />
          <Pager visit={visit} page={voided} />
        </Card>
        <div class="pair">
          {incident.state === 'open' && (
            <ActionCard title="End it now" about={ENDING} action="end" submit="End incident" inline />
          )}
          <ActionCard
            title="Remove it"
            about={REMOVING}
            action="remove"
            submit="Remove incident"
            look="danger"
            inline
          />
        </div>
      </>
    );
    return { title, body };
  },
  actions: { end: (visit) => changeIncident(visit, 'End'), remove: (visit) => changeIncident(visit, 'Remove') },
};
