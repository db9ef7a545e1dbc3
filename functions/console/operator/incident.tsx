import type { IncidentAnswer } from '../../../shared/contract/incidents.ts';
import { pageQuery } from '../../../shared/contract/lists.ts';
import { parse } from '../../../shared/contract/parse.ts';
import { label } from '../../../shared/contract/scalars.ts';
import { endIncident, readIncident, removeIncident } from '../../../shared/usecases/incidents/incidents.ts';
import { readNames } from '../../../shared/usecases/records/directory.ts';
import { listPausesVoidedBy } from '../../../shared/usecases/records/latest.ts';
import { Form, NoteField } from '../ui/form.tsx';
import { Time } from '../ui/format.tsx';
import { Card, Facts, Heading } from '../ui/parts.tsx';
import { askFirst } from '../ui/question.tsx';
import { Pager, Table } from '../ui/table.tsx';
import { done, type OperatorVisit, type Route, readQuery } from '../visit/route.ts';
import { ByFillwatch, IncidentProgress, reachOf, Until } from './incident-parts.tsx';
import { operatorOf } from './operator.ts';
import { PauseLink, SolverLink } from './parts.tsx';
import { INCIDENTS } from './paths.ts';

const ENDING = 'Orders opened from now on count as usual. Those opened before are still excused if they are missed.';
const REMOVING = 'It excuses nothing more, whenever an order was opened. What it has excused or voided stays so.';

const incidentOf = ({ context, exchange }: OperatorVisit) =>
  readIncident(context, parse(label, exchange.req.param('id'), 'id'));

const isRunning = ({ from, to }: IncidentAnswer, now: number) =>
  Date.parse(from) <= now && (to === null || Date.parse(to) > now);

export const incidentRoute: Route<OperatorVisit> = {
  path: '/incidents/:id',
  async page(visit) {
    const { context, now } = visit;
    const incident = await incidentOf(visit);
    const voided = await listPausesVoidedBy(context, incident.id, readQuery(visit, pageQuery));
    const names = await readNames(context, voided.data);
    const title = `Incident for ${reachOf(incident)}`;
    const body = (
      <>
        <Heading title={title} badge={<ByFillwatch {...incident} />} />
        <div class="card">
          <Facts
            rows={[
              ['Note', <span class="typed">{incident.note}</span>],
              ['From', <Time at={incident.from} />],
              ['To', <Until to={incident.to} />],
              ['Declared', <Time at={incident.createdAt} />],
              ['Progress', <IncidentProgress {...incident} />],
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
          <Pager visit={visit} cursor={voided.cursor} damaged={voided.damaged} />
        </Card>
        <div class="pair">
          {isRunning(incident, now) && (
            <Card title="End it now" about={ENDING}>
              <Form action="end" submit="End incident" inline>
                <NoteField />
              </Form>
            </Card>
          )}
          <Card title="Remove it" about={REMOVING}>
            <Form action="remove" submit="Remove incident" look="danger" inline>
              <NoteField />
            </Form>
          </Card>
        </div>
      </>
    );
    return { title, body };
  },
  actions: {
    async end(visit) {
      const [operator, incident] = [operatorOf(visit), await incidentOf(visit)];
      const what = `incident for ${reachOf(incident)}`;
      if (!visit.isConfirmed) {
        return askFirst(visit, { title: `End the ${what}?`, body: <p>{ENDING}</p>, submit: 'End incident' });
      }
      await endIncident(visit.context, incident.id, undefined, operator);
      return done(visit, `The ${what} is ended.`);
    },
    async remove(visit) {
      const [operator, incident] = [operatorOf(visit), await incidentOf(visit)];
      const what = `incident for ${reachOf(incident)}`;
      if (!visit.isConfirmed) {
        return askFirst(visit, { title: `Remove the ${what}?`, body: <p>{REMOVING}</p>, submit: 'Remove incident' });
      }
      await removeIncident(visit.context, incident.id, operator);
      return done(visit, `The ${what} is removed.`, INCIDENTS);
    },
  },
};
