import type { ReliabilityAnswer, ScopeAnswer } from '../../../shared/contract/reliability-answers.ts';
import { scopeKeyFrom } from '../../../shared/rules/ids.ts';
import { roomForMisses } from '../../../shared/rules/scopes/counts.ts';
import type { Skip } from '../../../shared/rules/selection/skips.ts';
import { limitsOn } from '../../../shared/views/policy.ts';
import {
  affects,
  allowanceOf,
  covers,
  type NamedScope,
  namedScopesOf,
  type Obstacle,
  obstaclesOf,
} from '../../../shared/views/standing.ts';
import { moreScopes, onTimeShare, plural, scopeName, someOf } from '../../../shared/views/words.ts';
import { capitalised, timeLeft } from '../ui/format.tsx';
import { Meter, type Tone } from '../ui/parts.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { StatusBadge } from './badges.tsx';

/** Whether a scope is past its allowance, at it, or below it. */
export const missTone = ({ misses, allowedMisses }: Pick<ScopeAnswer, 'misses' | 'allowedMisses'>): Tone =>
  misses > allowedMisses ? 'bad' : misses > 0 && misses === allowedMisses ? 'warn' : 'calm';

const Orders = ({ orders, pending }: NamedScope) => (
  <>
    {orders}
    {pending > 0 && <span class="detail">{pending} pending</span>}
  </>
);

export const OnTime = (scope: ScopeAnswer) => (
  <>
    {scope.fills} {scope.onTimeRate !== null && <span class="muted">({onTimeShare(scope)})</span>}
  </>
);

function Misses({ scope, shadow }: { scope: NamedScope; shadow: boolean }) {
  const { misses, pause, trial } = scope;
  const allowed = allowanceOf(scope, shadow);
  const most = allowed ?? (pause?.reason === 'recent_misses' ? pause.evidence.limit : undefined);
  if (most === undefined) return <strong>{misses}</strong>;
  const isOnTrial = trial && most === 0;
  const limit = allowed === null ? `the limit was ${most}` : `${isOnTrial ? 'on trial, none' : most} allowed`;
  return (
    <>
      <strong>{misses}</strong> <span class="muted">({limit})</span>
      {!isOnTrial && <Meter value={misses} most={most} tone={missTone({ misses, allowedMisses: most })} />}
    </>
  );
}

const SKIPPED: Record<Skip['reason'], string> = {
  damaged: 'Skipped until a damaged record is mended',
  paused: 'Skipped while all chains are paused',
  trial_full: 'Skipped until a trial slot is free',
  suspended: 'Skipped while the maker is suspended',
  offline: 'Skipped while the maker is offline',
  overdue: 'Skipped unless no other quote is left',
};

/** Whether a blackout excuses whatever the scope misses now. A scope that is no chain needs one on all its chains. */
function isExcused(scope: NamedScope, { chains, limits }: ReliabilityAnswer): boolean {
  const places = scope.chain ? [scope] : chains;
  return limits.orders.holdInBlackouts && places.length > 0 && places.every(({ blackout }) => blackout);
}

interface OutlookProps {
  scope: NamedScope;
  report: ReliabilityAnswer;
  obstacles: readonly Obstacle[];
  now: number;
}

/** If the scope's quotes are being skipped, it says so instead of giving free slots or room for misses. */
function Outlook({ scope, report, obstacles, now }: OutlookProps) {
  const { pause, trial } = scope;
  const [key, limits] = [scopeKeyFrom(scope), limitsOn(report.limits, scope.chain)];
  const skips = obstacles.filter((obstacle) => obstacle.kind !== 'trial' && affects(obstacle, key));
  const whole = skips.find((obstacle) => covers(obstacle, key))?.kind;
  if (pause && (pause.enforced || !whole)) return <>{timeLeft(pause.endsAt, now)} left</>;
  const skipped = whole && whole !== 'trial' && <strong class="caution">{SKIPPED[whole]}</strong>;
  if (trial) {
    const { fillsToPass, slots } = limits.trials;
    const chains = someOf([...new Set(skips.map((obstacle) => scopeName(obstacle.scope)))]);
    // Selection learns of fewer slots only with the solver's next order, and shadow mode skips nobody.
    const free =
      trial.waiting < slots
        ? `${slots - trial.waiting} of ${plural(slots, 'slot')} free`
        : `${plural(trial.waiting, 'order')} waiting`;
    return (
      <>
        {Math.min(trial.fills, fillsToPass)} of {plural(fillsToPass, 'fill')}
        <Meter value={trial.fills} most={fillsToPass} tone="good" />
        <span class="detail">{skipped || (chains ? <strong class="caution">Skipped on {chains}</strong> : free)}</span>
      </>
    );
  }
  if ((!whole || whole === 'overdue') && isExcused(scope, report))
    return <span class="muted">Misses are excused in the blackout</span>;
  if (skipped) return skipped;
  if (report.solver.trial?.enforced) return <span class="muted">One miss fails the trial on all chains</span>;
  const room = roomForMisses(scope, limits);
  if (room <= 0) return <strong class="caution">The next miss may pause it</strong>;
  return <span class="muted">Room for {plural(room, 'more miss', 'more misses')}</span>;
}

const SCOPES_UNFOLDED = 12;

const concernOf = ({ chain, segment, pause, trial, blackout, givesWay, misses }: NamedScope) =>
  [!chain && !segment, pause, trial, blackout, givesWay, misses > 0, true].findIndex(Boolean);

/** The solver's own scope, then the chains and segments in trouble. A long tail is folded away. */
export function ScopesTable({ report, now }: { report: ReliabilityAnswer; now: number }) {
  const scopes = namedScopesOf(report).toSorted((a, b) => concernOf(a) - concernOf(b));
  const obstacles = obstaclesOf(report);
  const columns: Column<NamedScope>[] = [
    ['Scope', (scope) => <strong title={scope.chain}>{capitalised(scope.name)}</strong>],
    ['Status', (scope) => <StatusBadge scope={scope} />],
    ['Orders', Orders],
    ['On time', OnTime],
    ['Misses', (scope) => <Misses scope={scope} shadow={report.shadow} />],
    ['In a row', (scope) => scope.missesInARow],
    ['Outlook', (scope) => <Outlook {...{ scope, report, obstacles, now }} />],
  ];
  const folded = scopes.slice(SCOPES_UNFOLDED);
  return (
    <>
      <Table rows={scopes.slice(0, SCOPES_UNFOLDED)} empty="No orders yet." columns={columns} />
      {folded.length > 0 && (
        <details>
          <summary>Show {moreScopes(folded)}</summary>
          <Table rows={folded} empty="None." columns={columns} />
        </details>
      )}
    </>
  );
}
