import type { ScopeAnswer, SolverSummary } from '../../../shared/contract/answers.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { counted } from '../../../shared/views/words.ts';
import { inspectionPath, pausePath } from '../paths.ts';
import { MakerBadge, StatusBadge } from '../record/badges.tsx';
import { missTone, runningPauses, scopesOf } from '../record/standing.tsx';
import { timeLeft } from '../ui/format.tsx';
import { Badge } from '../ui/parts.tsx';

export const isOnTrial = (solver: SolverSummary) => scopesOf(solver).some(({ trial }) => trial);

/** Paused solvers first, then those on trial. */
const urgencyOf = (solver: SolverSummary) => (runningPauses(solver).length > 0 ? 2 : Number(isOnTrial(solver)));

const nameOf = ({ name, solverId }: SolverSummary) => name ?? solverId;

const Absent = () => (
  <span class="muted" role="img" aria-label="No activity">
    –
  </span>
);

/** Only what needs attention is coloured, so that it stands out among many solvers. */
function ScopeCell({ scope, base, now }: { scope: ScopeAnswer | undefined; base: string; now: number }) {
  if (!scope) return <Absent />;
  const { pause, trial, misses, allowedMisses } = scope;
  if (pause) {
    return (
      <a href={pausePath(base, pause.id)}>
        <StatusBadge scope={scope} />
        <span class="detail">{timeLeft(pause.endsAt, now)} left</span>
      </a>
    );
  }
  if (trial) {
    return (
      <a href={`${base}/manage`}>
        <StatusBadge scope={scope} />
        <span class="detail">{counted(trial.fills, 'fill')}</span>
      </a>
    );
  }
  return (
    <>
      <span class={missTone(scope) === 'calm' ? undefined : 'caution strong'}>
        {misses} of {allowedMisses}
      </span>
      <span class="detail">{counted(scope.orders, 'order')}</span>
    </>
  );
}

function MakerCell({ maker, base }: { maker: SolverSummary['maker']; base: string }) {
  if (!maker) return <Absent />;
  return (
    <a href={maker.pause ? pausePath(base, maker.pause.id) : base}>
      <MakerBadge status={maker.status} />
      {maker.pause?.enforced === false && <span class="detail">Suspended, not enforced</span>}
    </a>
  );
}

export function Matrix({ solvers, now }: { solvers: readonly SolverSummary[]; now: number }) {
  // Chains with a pause come first, then those with a trial, since the later columns may need scrolling to.
  const rank = ({ pause, trial }: ScopeAnswer) => (pause ? 2 : Number(Boolean(trial)));
  const ranked = solvers
    .flatMap((solver) => solver.chains)
    .toSorted((a, b) => rank(b) - rank(a) || chainName(a.chain).localeCompare(chainName(b.chain)));
  const chains = [...new Set(ranked.map(({ chain }) => chain))];
  const hasMakers = solvers.some(({ maker }) => maker);
  const rows = solvers.toSorted((a, b) => urgencyOf(b) - urgencyOf(a) || nameOf(a).localeCompare(nameOf(b)));
  return (
    <section class="scrolling" aria-label="Solvers by chain" tabindex={0}>
      <table class="matrix">
        <thead>
          <tr>
            {['Solver', ...(hasMakers ? ['Maker'] : []), 'All chains', ...chains.map(chainName)].map((heading) => (
              <th scope="col">{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((solver) => {
            const base = inspectionPath(solver.solverId);
            const scopes = [solver.solver, ...chains.map((id) => solver.chains.find(({ chain }) => chain === id))];
            return (
              <tr>
                <th scope="row">
                  <a href={base}>
                    <bdi>{nameOf(solver)}</bdi>
                  </a>{' '}
                  {solver.shadow && <Badge tone="calm">Shadow</Badge>}
                  {solver.name && <code class="detail">{solver.solverId}</code>}
                </th>
                {hasMakers && (
                  <td>
                    <MakerCell maker={solver.maker} base={base} />
                  </td>
                )}
                {scopes.map((scope) => (
                  <td>
                    <ScopeCell scope={scope} base={base} now={now} />
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
