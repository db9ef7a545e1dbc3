import type { ScopeKey } from '../../../shared/rules/ids.ts';
import { runChecks } from '../../../shared/usecases/check/check.ts';
import { countSolvers, MOST_COUNTED, readNames } from '../../../shared/usecases/records/directory.ts';
import { listLatestMisses, listLatestPauses } from '../../../shared/usecases/records/latest.ts';
import {
  isOut,
  listRestrictedSolvers,
  pausesOf,
  type RestrictedSolver,
  skipsFor,
} from '../../../shared/usecases/records/restricted-solvers.ts';
import { grouped, scopeName } from '../../../shared/views/words.ts';
import { capitalised } from '../ui/format.tsx';
import { Card, Empty, Heading, Stat } from '../ui/parts.tsx';
import type { OperatorVisit, Route } from '../visit/route.ts';
import { FindForm } from './find.tsx';
import { Latest, missEntry, pauseEntry } from './latest.tsx';
import { Few } from './parts.tsx';
import { RESTRICTED, SOLVERS } from './paths.ts';
import { RestrictedList } from './restricted.tsx';
import { Troubles } from './troubles.tsx';

// Every list here is cut short, so the page is the same size for any deployment. The totals are of everything.
const ROWS_SHOWN = 8;

function Totals({ solvers, restricted }: { solvers: number; restricted: readonly RestrictedSolver[] }) {
  const thatAre = (placesOf: (solver: RestrictedSolver) => readonly unknown[]) => (
    <a href={RESTRICTED}>{grouped(restricted.filter((solver) => placesOf(solver).length > 0).length)}</a>
  );
  const all = `${grouped(solvers)}${solvers === MOST_COUNTED ? '+' : ''}`;
  return (
    <div class="card stats totals">
      <Stat label="Solvers" value={<a href={SOLVERS}>{all}</a>} />
      <Stat label="Paused" value={thatAre(pausesOf)} />
      <Stat label="Giving way" value={thatAre((solver) => skipsFor(solver, 'overdue'))} />
      <Stat label="On trial" value={thatAre(({ onTrial }) => onTrial)} />
    </div>
  );
}

/** Many solvers paused in one place point at that place. */
function PausesByPlace({ solvers }: { solvers: readonly RestrictedSolver[] }) {
  const counts = new Map<ScopeKey, number>();
  for (const { scope } of solvers.flatMap(pausesOf)) counts.set(scope, (counts.get(scope) ?? 0) + 1);
  return (
    <Few
      of={[...counts].sort(([, a], [, b]) => b - a)}
      most={5}
      show={([scope, count]) => (
        <>
          {capitalised(scopeName(scope))} <strong>{count} paused</strong>
        </>
      )}
    />
  );
}

export const overviewRoute: Route<OperatorVisit> = {
  path: '',
  async page({ context, key, now }) {
    const [solvers, restricted, pauses, misses, findings] = await Promise.all([
      countSolvers(context),
      listRestrictedSolvers(context),
      listLatestPauses(context, { limit: ROWS_SHOWN }),
      listLatestMisses(context, ROWS_SHOWN),
      runChecks(context, key),
    ]);
    const out = restricted.filter(isOut);
    const worst = out.slice(0, ROWS_SHOWN);
    const names = await readNames(context, [...worst, ...pauses.data, ...misses]);
    const troubles = findings.filter(({ state, advisory }) => state !== 'ok' && !advisory);
    const advice = findings.filter(({ advisory }) => advisory);
    const body = (
      <>
        <div class="top">
          <Heading title="Overview" />
          <FindForm />
        </div>
        <Totals solvers={solvers} restricted={restricted} />
        {troubles.length > 0 ? (
          <Card title="Needs attention">
            <Troubles findings={troubles} />
          </Card>
        ) : (
          <p class="note good">No chain is in a blackout or behind, and no incident is open.</p>
        )}
        <Card
          title="Who is out"
          about={out.some((solver) => pausesOf(solver).length > 0) && <PausesByPlace solvers={out} />}
          more={out.length > worst.length ? { href: RESTRICTED, label: `See all ${out.length}` } : undefined}
        >
          {out.length > 0 ? <RestrictedList solvers={worst} names={names} now={now} /> : <Empty>Nobody.</Empty>}
        </Card>
        <div class="pair">
          <Latest title="Latest pauses" entries={pauses.data.map(pauseEntry)} names={names} />
          <Latest title="Latest misses" entries={misses.map(missEntry)} names={names} />
        </div>
        {advice.length > 0 && (
          <Card title="Worth knowing">
            <Troubles findings={advice} />
          </Card>
        )}
      </>
    );
    return { title: 'Overview', body };
  },
};
