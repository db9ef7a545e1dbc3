import * as z from 'zod';
import { type IncidentAnswer, incidentRequest } from '../../../shared/contract/admin.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { pageQuery } from '../../../shared/contract/lists.ts';
import { parse } from '../../../shared/contract/parse.ts';
import { label } from '../../../shared/contract/scalars.ts';
import { iso } from '../../../shared/contract/time.ts';
import { readAccount } from '../../../shared/usecases/accounts.ts';
import {
  declareIncident,
  endIncident,
  listIncidents,
  listOpenIncidents,
  removeIncident,
} from '../../../shared/usecases/incidents.ts';
import { counted } from '../../../shared/views/words.ts';
import { done, type OperatorVisit, type Route, readForm, readQuery } from '../route.ts';
import { Field, Form, NoteField } from '../ui/form.tsx';
import { Time } from '../ui/format.tsx';
import { Badge, Card, Facts, Heading } from '../ui/parts.tsx';
import { Pager, Table } from '../ui/table.tsx';
import { reasonOf } from './reason.ts';

const PROGRESS = { applying: 'Applying', rechecking: 'Rechecking', done: 'Applied' } as const;

const reachOf = ({ chain, solverId }: IncidentAnswer) =>
  `${chain ? chainName(chain) : 'All chains'}, ${solverId ? `solver ${solverId}` : 'all solvers'}`;

const Progress = ({ progress: { state, examined, excused } }: IncidentAnswer) => (
  <>
    <Badge tone={state === 'done' ? 'good' : 'warn'}>{PROGRESS[state]}</Badge>
    <span class="detail">
      {counted(excused, 'earlier miss', 'earlier misses')} excused, {examined} examined
    </span>
  </>
);

export const IncidentsTable = (props: { rows: readonly IncidentAnswer[]; empty: string }) => (
  <Table
    {...props}
    columns={[
      ['Covers', reachOf],
      ['From', ({ from }) => <Time at={from} />],
      ['To', ({ to }) => (to ? <Time at={to} /> : 'Until ended')],
      ['Progress', Progress],
      ['Note', ({ note }) => <span class="prose typed">{note}</span>],
    ]}
  />
);

const OpenIncident = ({ incident, now }: { incident: IncidentAnswer; now: number }) => (
  <Card title={`Open: ${reachOf(incident)}`}>
    <Facts
      rows={[
        ['Note', <span class="typed">{incident.note}</span>],
        ['From', <Time at={incident.from} />],
        ['To', incident.to && <Time at={incident.to} />],
        ['Progress', <Progress {...incident} />],
      ]}
    />
    {Date.parse(incident.from) > now ? (
      <Form action="remove" hidden={{ id: incident.id }} submit="Remove incident" inline>
        <NoteField hint="Why it is called off. It has not begun." />
      </Form>
    ) : (
      <Form action="end" hidden={{ id: incident.id }} submit="End incident" inline>
        <NoteField hint="Why it is over. What it has excused stays excused." />
      </Form>
    )}
  </Card>
);

/** A date-and-time field sends no offset, and its label says UTC. */
const asUtc = (typed: string | undefined) => typed?.replace(/T[\d:.]+$/, '$&Z');

const idOf = (visit: OperatorVisit) => readForm(visit, z.object({ id: label })).id;

export const incidentsRoute: Route<OperatorVisit> = {
  path: '/incidents',
  async page(visit) {
    const [open, all] = await Promise.all([
      listOpenIncidents(visit.context),
      listIncidents(visit.context, readQuery(visit, pageQuery)),
    ]);
    const body = (
      <>
        <Heading title="Incidents">
          Misses during an incident are excused, and pauses left without cause are voided.
        </Heading>
        {open.map((incident) => (
          <OpenIncident incident={incident} now={visit.now} />
        ))}
        <Card title="Declare an incident">
          <Form action="declare" submit="Declare incident">
            <div class="row">
              <Field name="chain" label="Chain" optional hint="An id such as 42161. Empty: every chain, and swaps." />
              <Field name="solverId" label="Solver" optional hint="Its id. Empty: every solver." />
            </div>
            <div class="row">
              <Field name="from" label="From (UTC)" type="datetime-local" value={iso(visit.now).slice(0, 16)} />
              <Field name="to" label="To (UTC)" type="datetime-local" optional hint="Empty: until you end it." />
            </div>
            <NoteField hint="What happened, for the audit log." />
          </Form>
        </Card>
        <Card title="All incidents">
          <IncidentsTable rows={all.data} empty="No incident has been declared." />
          <Pager visit={visit} cursor={all.cursor} />
        </Card>
      </>
    );
    return { title: 'Incidents', body };
  },
  actions: {
    async declare(visit) {
      const { context, form, key } = visit;
      const typed = { ...form, from: asUtc(form.from), to: asUtc(form.to) };
      const request = parse(incidentRequest, typed, 'form');
      // A misspelt id would excuse nobody, and say that it had worked.
      if (request.solverId) await readAccount(context, request.solverId);
      await declareIncident(context, request, { key });
      return done(visit, 'incident-declared');
    },
    async end(visit) {
      await endIncident(visit.context, idOf(visit), undefined, reasonOf(visit));
      return done(visit, 'incident-ended');
    },
    async remove(visit) {
      await removeIncident(visit.context, idOf(visit), reasonOf(visit));
      return done(visit, 'incident-removed');
    },
  },
};
