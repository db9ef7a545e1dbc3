import { chainOrName } from '../../../shared/contract/chain.ts';
import { incidentRequest } from '../../../shared/contract/incidents.ts';
import { pageQuery } from '../../../shared/contract/lists.ts';
import { optional, parse } from '../../../shared/contract/parse.ts';
import { iso } from '../../../shared/contract/time.ts';
import { HOUR } from '../../../shared/rules/time.ts';
import { declareIncident, listIncidents, listOpenIncidents } from '../../../shared/usecases/incidents/incidents.ts';
import { previewIncident } from '../../../shared/usecases/incidents/preview.ts';
import { readNames } from '../../../shared/usecases/records/directory.ts';
import { reachOf } from '../../../shared/views/incident.ts';
import { ChainField } from '../ui/chain-field.tsx';
import { Field, Form, NoteField } from '../ui/form.tsx';
import { Card, Heading } from '../ui/parts.tsx';
import { askFirst } from '../ui/question.tsx';
import { Pager } from '../ui/table.tsx';
import { done, type OperatorVisit, type Route, readQuery } from '../visit/route.ts';
import { IncidentsTable } from './incident-parts.tsx';
import { Preview } from './incident-preview.tsx';
import { incidentPath } from './paths.ts';

const incidentForm = incidentRequest.safeExtend({ chain: optional(chainOrName) });

/** A date-and-time field sends no offset, and its label says UTC. */
const asUtc = (typed: string | undefined) => typed?.replace(/T[\d:.]+$/, '$&Z');

const DeclareForm = ({ now }: { now: number }) => (
  <Form action="declare" submit="Preview incident">
    <div class="row">
      <ChainField optional hint="A name or an id. Empty: every chain, and swaps." />
      <Field name="solverId" label="Solver" optional hint="Its id. Empty: every solver." />
    </div>
    <div class="row">
      <Field
        name="from"
        label="From (UTC)"
        type="datetime-local"
        value={iso(now - HOUR).slice(0, 16)}
        hint="When the trouble began. An hour ago, unless you change it."
      />
      <Field name="to" label="To (UTC)" type="datetime-local" optional hint="Empty: until you end it." />
    </div>
    <NoteField hint="What happened, for the audit log." />
  </Form>
);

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
        {open.length > 0 && (
          <Card title="Open now" about="Open one to end it.">
            <IncidentsTable rows={open} empty="None." />
          </Card>
        )}
        <Card title="Declare an incident" about="You see what it would do before it is declared.">
          <DeclareForm now={visit.now} />
        </Card>
        <Card title="All incidents">
          <IncidentsTable rows={all.data} empty="No incident has been declared." />
          <Pager visit={visit} page={all} />
        </Card>
      </>
    );
    return { title: 'Incidents', body };
  },
  actions: {
    async declare(visit) {
      const { context, form, key, now } = visit;
      const request = parse(incidentForm, { ...form, from: asUtc(form.from), to: asUtc(form.to) }, 'form');
      if (!visit.isConfirmed) {
        const preview = await previewIncident(context, request);
        const names = await readNames(context, preview.affected);
        return askFirst(visit, {
          title: `Declare an incident for ${reachOf(request)}?`,
          body: <Preview {...{ request, preview, names, now }} />,
          submit: 'Declare incident',
        });
      }
      const { id } = await declareIncident(context, request, { key });
      const sentence = `The incident for ${reachOf(request)} is declared. The next sweep applies it to earlier misses.`;
      return done(visit, sentence, incidentPath(id));
    },
  },
};
