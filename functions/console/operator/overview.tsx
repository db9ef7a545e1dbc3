import type { ChainAnswer } from '../../../shared/contract/admin.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { pageQuery } from '../../../shared/contract/lists.ts';
import { SECOND } from '../../../shared/rules/time.ts';
import { listChains } from '../../../shared/usecases/chains.ts';
import { listOpenIncidents } from '../../../shared/usecases/incidents.ts';
import { listSolversAndPaused } from '../../../shared/usecases/reliability.ts';
import { readShadow } from '../../../shared/usecases/shadow.ts';
import { OPERATOR } from '../paths.ts';
import { runningPauses } from '../record/standing.tsx';
import { type OperatorVisit, type Route, readQuery } from '../route.ts';
import { roughly, Time } from '../ui/format.tsx';
import { Badge, Card, Empty, Heading, Stat } from '../ui/parts.tsx';
import { Pager, Table } from '../ui/table.tsx';
import { FindForm } from './find.tsx';
import { IncidentsTable } from './incidents.tsx';
import { isOnTrial, Matrix } from './matrix.tsx';
import { ShadowWarning } from './switches.tsx';

const SOLVERS_SHOWN = 100;

/** Past the grace that reports get, an indexer is holding up the judging of orders. */
const Indexers = ({ chains, graceSeconds }: { chains: readonly ChainAnswer[]; graceSeconds: number }) => (
  <Card title="Indexer lag" about="An unfilled order is not judged until its chain has been read far enough.">
    <Table
      rows={chains.toSorted((a, b) => b.lagSeconds - a.lagSeconds)}
      empty="The venue has not reported how far it has read any chain."
      columns={[
        ['Chain', ({ chain }) => <strong title={chain}>{chainName(chain)}</strong>],
        [
          'State',
          ({ lagSeconds }) =>
            lagSeconds > graceSeconds ? <Badge tone="warn">Behind</Badge> : <Badge tone="good">Current</Badge>,
        ],
        ['Lag', ({ lagSeconds }) => roughly(lagSeconds * SECOND)],
        ['Read up to', ({ indexedTo }) => <Time at={indexedTo} />],
        ['Last report', ({ reportedAt }) => <Time at={reportedAt} />],
      ]}
    />
  </Card>
);

export const overviewRoute: Route<OperatorVisit> = {
  path: '',
  async page(visit) {
    const { context, now } = visit;
    const { cursor } = readQuery(visit, pageQuery);
    const [solvers, chains, incidents, shadow] = await Promise.all([
      listSolversAndPaused(context, { limit: SOLVERS_SHOWN, cursor }),
      listChains(context),
      listOpenIncidents(context),
      readShadow(context),
    ]);
    const ofPart = cursor !== undefined || solvers.cursor !== undefined ? 'on this page' : undefined;
    const body = (
      <>
        <Heading title="Overview" />
        {shadow.enabled && <ShadowWarning />}
        <div class="card stats">
          <Stat label="Solvers" value={solvers.data.length}>
            {ofPart}
          </Stat>
          <Stat label="With a pause" value={solvers.data.filter((solver) => runningPauses(solver).length > 0).length}>
            {ofPart}
          </Stat>
          <Stat label="On trial" value={solvers.data.filter(isOnTrial).length}>
            {ofPart}
          </Stat>
          <Stat label="Open incidents" value={incidents.length} />
        </div>
        <Card title="Solvers by chain" about="An active scope shows its recent misses, of those allowed.">
          {solvers.data.length > 0 ? (
            <Matrix solvers={solvers.data} now={now} />
          ) : (
            <Empty>No solvers yet. One appears when it signs up, or when the venue first mentions it.</Empty>
          )}
          <Pager visit={visit} cursor={solvers.cursor} />
        </Card>
        <Indexers chains={chains} graceSeconds={context.policy.orders.reportGraceSeconds} />
        <Card title="Open incidents" more={{ href: `${OPERATOR}/incidents`, label: 'Declare or end one' }}>
          <IncidentsTable rows={incidents} empty="No incident is open." />
        </Card>
        <Card title="Look up">
          <FindForm />
        </Card>
      </>
    );
    return { title: 'Overview', body };
  },
};
