import { pageQuery } from '../../../shared/contract/lists.ts';
import type { SolverSummary } from '../../../shared/contract/reliability-answers.ts';
import { listSolvers } from '../../../shared/usecases/records/reliability.ts';
import { isSkipped, type NamedScope, namedScopesOf } from '../../../shared/views/standing.ts';
import { MakerBadge, StatusBadge } from '../record/badges.tsx';
import { missTone, OnTime } from '../record/standing.tsx';
import { capitalised } from '../ui/format.tsx';
import { Badge, Card, Heading } from '../ui/parts.tsx';
import { Pager, Table } from '../ui/table.tsx';
import { type OperatorVisit, type Route, readQuery } from '../visit/route.ts';
import { FindForm } from './find.tsx';
import { Few, SolverLink } from './parts.tsx';
import { RESTRICTED } from './paths.ts';

const Solver = (solver: SolverSummary) => (
  <>
    <SolverLink {...solver} /> {solver.shadow && <Badge tone="calm">Shadow</Badge>}
    {solver.name && <code class="detail">{solver.solverId}</code>}
  </>
);

const Status = ({ solver, maker, skips }: SolverSummary) => (
  <span class="badges">
    {isSkipped({ skips }, 'damaged') && <Badge tone="bad">Skipped: damaged record</Badge>}
    {(!maker || solver.orders > 0 || solver.status !== 'active') && <StatusBadge scope={solver} />}
    {maker && <MakerBadge status={maker.status} />}
  </span>
);

const Misses = ({ solver }: SolverSummary) => (
  <>
    {solver.misses}
    {solver.status === 'active' && <span class="detail">{solver.allowedMisses} allowed</span>}
  </>
);

const urgencyOf = (scope: NamedScope) =>
  scope.pause ? 4 : scope.givesWay ? 3 : scope.trial ? 2 : Number(missTone(scope) !== 'calm');

const ScopeToWatch = (scope: NamedScope) => (
  <>
    {scope.segment ? capitalised(scope.name) : scope.name}{' '}
    {urgencyOf(scope) > 1 ? <StatusBadge scope={scope} /> : <Badge tone="warn">At its limit</Badge>}
  </>
);

const ScopesToWatch = (solver: SolverSummary) => (
  <Few
    of={namedScopesOf(solver)
      .filter((scope) => (scope.chain ?? scope.segment) && urgencyOf(scope) > 0)
      .sort((a, b) => urgencyOf(b) - urgencyOf(a))}
    most={3}
    show={ScopeToWatch}
  />
);

export const solversRoute: Route<OperatorVisit> = {
  path: '/solvers',
  async page(visit) {
    const { data, cursor, damaged } = await listSolvers(visit.context, readQuery(visit, pageQuery));
    const body = (
      <>
        <div class="top">
          <Heading title="Solvers" />
          <FindForm />
        </div>
        {damaged?.map((item) => (
          <p class="note bad">
            A solver is left out, because the item <code>{item}</code> is damaged. Mend it with{' '}
            <code>fillwatch mend</code>.
          </p>
        ))}
        <Card
          title="Newest first"
          about="Counts are of each solver's recent orders on all chains, since its last pause there. On time leaves out pending orders."
          more={{ href: RESTRICTED, label: 'Only those out or on trial' }}
        >
          <Table
            rows={data}
            empty="No solvers yet. One appears when it signs up, or when the venue first mentions it."
            columns={[
              ['Solver', Solver],
              ['Status', Status],
              ['On time', ({ solver }) => OnTime(solver)],
              ['Misses', Misses],
              ['To watch', ScopesToWatch],
            ]}
          />
          <Pager visit={visit} page={{ cursor }} />
        </Card>
      </>
    );
    return { title: 'Solvers', body };
  },
};
