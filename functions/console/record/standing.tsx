import { chainName } from '../../../shared/contract/chain-names.ts';
import type { PauseAnswer } from '../../../shared/contract/pause-answers.ts';
import type { ReliabilityAnswer, ScopeAnswer, SolverSummary } from '../../../shared/contract/reliability-answers.ts';
import type { Policy } from '../../../shared/rules/policy.ts';
import { roomForMisses } from '../../../shared/rules/scopes/counts.ts';
import { onTimeShare, plural, scopeName } from '../../../shared/views/words.ts';
import { capitalised, timeLeft } from '../ui/format.tsx';
import { Meter, type Tone } from '../ui/parts.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { StatusBadge } from './badges.tsx';

/** The solver's own scope has no chain, and so gives way nowhere. */
export type NamedScope = ScopeAnswer & Partial<ReliabilityAnswer['chains'][number]> & { name: string };

/** The solver's own scope, then its chains by name. */
export const namedScopesOf = ({ solver, chains }: Pick<SolverSummary, 'solver' | 'chains'>): NamedScope[] => [
  { ...solver, name: scopeName('solver') },
  ...chains
    .map((scope) => ({ ...scope, name: chainName(scope.chain) }))
    .toSorted((a, b) => a.name.localeCompare(b.name)),
];

export const runningPauses = (report: Pick<SolverSummary, 'solver' | 'chains' | 'maker'>): PauseAnswer[] =>
  [...namedScopesOf(report), report.maker].flatMap((scope) => scope?.pause ?? []);

const overlap = (a: PauseAnswer, b: PauseAnswer): boolean =>
  a.scope === 'maker' || b.scope === 'maker'
    ? a.scope === b.scope
    : a.scope === 'solver' || b.scope === 'solver' || a.chain === b.chain;

/** The other pauses that bind now, and keep out some of the same quotes. */
export const pausesBesides = (pause: PauseAnswer, report: ReliabilityAnswer): PauseAnswer[] =>
  runningPauses(report).filter((other) => other.id !== pause.id && other.enforced && overlap(pause, other));

/** Whether a trial's slots are all taken, so that selection skips the solver there. */
export const isFull = ({ trial }: ScopeAnswer, { trials }: Policy): boolean =>
  trial?.enforced === true && trial.waiting >= trials.slots;

/** Whether a scope is past its allowance, at it, or below it. */
export const missTone = ({ misses, allowedMisses }: Pick<ScopeAnswer, 'misses' | 'allowedMisses'>): Tone =>
  misses > allowedMisses ? 'bad' : misses > 0 && misses === allowedMisses ? 'warn' : 'calm';

interface CellProps {
  scope: NamedScope;
  report: ReliabilityAnswer;
}

/** A trial left over from shadow mode fails nobody. */
const canFailTrial = ({ trial }: ScopeAnswer, { shadow }: ReliabilityAnswer) => trial && (trial.enforced || shadow);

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

function Misses({ scope, report }: CellProps) {
  const { misses, allowedMisses, pause } = scope;
  if (pause && pause.reason !== 'recent_misses') return <strong>{misses}</strong>;
  const isOnTrial = canFailTrial(scope, report);
  return (
    <>
      <strong>{misses}</strong> <span class="muted">({isOnTrial ? 'on trial, none' : allowedMisses} allowed)</span>
      {!isOnTrial && <Meter value={misses} most={allowedMisses} tone={missTone(scope)} />}
    </>
  );
}

function Outlook({ scope, report: { solver, limits }, now }: CellProps & { now: number }) {
  const { pause, trial } = scope;
  if (pause) return <>{timeLeft(pause.endsAt, now)} left</>;
  if (solver.pause?.enforced) return <span class="muted">Skipped while all chains are paused</span>;
  if (scope.nextTriedAt) return <strong class="caution">Gives way for {timeLeft(scope.nextTriedAt, now)}</strong>;
  if (trial) {
    const { fillsToPass, slots } = limits.trials;
    return (
      <>
        {Math.min(trial.fills, fillsToPass)} of {plural(fillsToPass, 'fill')},{' '}
        {isFull(scope, limits) ? (
          <strong class="caution">full: quotes are skipped</strong>
        ) : (
          `${Math.max(0, slots - trial.waiting)} of ${plural(slots, 'slot')} free`
        )}
        <Meter value={trial.fills} most={fillsToPass} tone="good" />
      </>
    );
  }
  if (solver.trial?.enforced) return <span class="muted">One miss fails the trial on all chains</span>;
  const room = roomForMisses(scope, limits);
  if (room <= 0) return <strong class="caution">The next miss may pause it</strong>;
  return <span class="muted">Room for {plural(room, 'more miss', 'more misses')}</span>;
}

/** A solver can have more chains than this only if they were counted before there was a bound. */
export const SCOPES_SHOWN = 201;
const SCOPES_UNFOLDED = 12;

const concernOf = ({ chain, pause, trial, givesWay, misses }: NamedScope) =>
  [!chain, pause, trial, givesWay, misses > 0, true].findIndex(Boolean);

/** The solver's own scope, then the chains in trouble. A long tail is folded away. */
export function ScopesTable({ report, now }: { report: ReliabilityAnswer; now: number }) {
  const scopes = namedScopesOf(report).toSorted((a, b) => concernOf(a) - concernOf(b));
  const columns: Column<NamedScope>[] = [
    ['Scope', (scope) => <strong title={scope.chain}>{capitalised(scope.name)}</strong>],
    ['Status', (scope) => <StatusBadge scope={scope} />],
    ['Orders', Orders],
    ['On time', OnTime],
    ['Misses', (scope) => <Misses scope={scope} report={report} />],
    ['In a row', (scope) => scope.missesInARow],
    ['Outlook', (scope) => <Outlook scope={scope} report={report} now={now} />],
  ];
  const [folded, leftOut] = [scopes.slice(SCOPES_UNFOLDED, SCOPES_SHOWN), scopes.length - SCOPES_SHOWN];
  return (
    <>
      <Table rows={scopes.slice(0, SCOPES_UNFOLDED)} empty="No orders yet." columns={columns} />
      {folded.length > 0 && (
        <details>
          <summary>Show {plural(folded.length, 'more chain')}</summary>
          <Table rows={folded} empty="None." columns={columns} />
        </details>
      )}
      {leftOut > 0 && <p class="muted">The API also lists {plural(leftOut, 'further chain')}.</p>}
    </>
  );
}
