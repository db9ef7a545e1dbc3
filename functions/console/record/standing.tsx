import type { Child, PropsWithChildren } from 'hono/jsx';
import type { PauseAnswer, ReliabilityAnswer, ScopeAnswer, SolverSummary } from '../../../shared/contract/answers.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { roomForMisses } from '../../../shared/rules/counts.ts';
import type { Policy } from '../../../shared/rules/policy.ts';
import { counted, scopeName } from '../../../shared/views/words.ts';
import { pausePath } from '../paths.ts';
import { capitalised, Time, timeLeft } from '../ui/format.tsx';
import { Meter, type Tone } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { NotEnforced, pauseTitle, pauseTone, StatusBadge } from './badges.tsx';

export interface NamedScope extends ScopeAnswer {
  name: string;
  chain?: string;
}

/** The solver's own scope, then its chains by name. */
export const scopesOf = ({ solver, chains }: Pick<SolverSummary, 'solver' | 'chains'>): NamedScope[] => [
  { ...solver, name: scopeName('solver') },
  ...chains
    .map((scope) => ({ ...scope, name: chainName(scope.chain) }))
    .toSorted((a, b) => a.name.localeCompare(b.name)),
];

export const runningPauses = (report: Pick<SolverSummary, 'solver' | 'chains' | 'maker'>): PauseAnswer[] =>
  [...scopesOf(report), report.maker].flatMap((scope) => scope?.pause ?? []);

const Banner = ({ tone, title, aside, children }: PropsWithChildren<{ tone: Tone; title: Child; aside?: Child }>) => (
  <section class={`banner ${tone}`}>
    <div>
      <h2>{title}</h2>
      {children}
    </div>
    {aside && <div class="aside">{aside}</div>}
  </section>
);

export const Countdown = ({ pause, now }: { pause: PauseAnswer; now: number }) => (
  <>
    <span>Ends in</span>
    <strong>{timeLeft(pause.endsAt, now)}</strong>
    <span>
      <Time at={pause.endsAt} /> UTC
    </span>
  </>
);

export const OperatorNote = ({ note }: Pick<PauseAnswer, 'note'>) => (note ? <blockquote>{note}</blockquote> : null);

const PauseBanner = ({ pause, base, now }: { pause: PauseAnswer; base: string; now: number }) => (
  <Banner
    tone={pauseTone(pause)}
    title={
      <>
        {pauseTitle(pause)} {!pause.enforced && <NotEnforced />}
      </>
    }
    aside={<Countdown pause={pause} now={now} />}
  >
    <p class="lead">{pause.explanation}</p>
    <OperatorNote note={pause.note} />
    <a href={pausePath(base, pause.id)}>See what led to it, and what comes next</a>
  </Banner>
);

const freeSlots = ({ waiting }: { waiting: number }, { trials }: Policy) =>
  `${Math.max(0, trials.slots - waiting)} of ${counted(trials.slots, 'slot')} free`;

function TrialBanner({ scope: { name, trial }, limits }: { scope: NamedScope; limits: Policy }) {
  if (!trial) return null;
  const left = limits.trials.fillsToPass - trial.fills;
  return (
    <Banner
      tone={trial.enforced ? 'warn' : 'calm'}
      title={
        <>
          On trial on {name} {!trial.enforced && <NotEnforced />}
        </>
      }
    >
      <p>
        {left > 0
          ? `It passes after ${counted(left, 'more order')} filled on time.`
          : `It passes once ${counted(trial.pending, 'pending order is', 'pending orders are')} decided.`}{' '}
        {trial.enforced && 'One miss starts a new pause.'}
      </p>
    </Banner>
  );
}

/** What needs attention, worst first. A paused solver should have to read no further. */
export function Banners({ report, base, now }: { report: ReliabilityAnswer; base: string; now: number }) {
  const { maker, limits } = report;
  return (
    <>
      {runningPauses(report).map((pause) => (
        <PauseBanner pause={pause} base={base} now={now} />
      ))}
      {maker?.status === 'offline' && (
        <Banner tone="warn" title="Streaming quotes are offline">
          <p>
            No stream is live, or a changed transaction came back since the last connect. Connect a stream to resume.
          </p>
        </Banner>
      )}
      {scopesOf(report).map((scope) => (
        <TrialBanner scope={scope} limits={limits} />
      ))}
      {report.shadow && (
        <p class="note calm">Shadow mode is on: pauses and trials are recorded, but no quote is skipped for them.</p>
      )}
    </>
  );
}

/** Whether a scope is past its allowance, at it, or below it. */
export const missTone = ({ misses, allowedMisses }: Pick<ScopeAnswer, 'misses' | 'allowedMisses'>): Tone =>
  misses > allowedMisses ? 'bad' : misses > 0 && misses === allowedMisses ? 'warn' : 'calm';

function Outlook({ scope, limits, now }: { scope: ScopeAnswer; limits: Policy; now: number }) {
  const { pause, trial } = scope;
  if (pause) return <>{timeLeft(pause.endsAt, now)} left</>;
  if (trial) {
    return (
      <>
        {trial.fills} of {counted(limits.trials.fillsToPass, 'fill')}, {freeSlots(trial, limits)}
        <Meter value={trial.fills} most={limits.trials.fillsToPass} tone="good" />
      </>
    );
  }
  const room = roomForMisses(scope, limits);
  if (room <= 0) return <strong class="caution">The next miss may pause it</strong>;
  return <span class="muted">Room for {counted(room, 'more miss', 'more misses')}</span>;
}

export const ScopesTable = ({ report, now }: { report: ReliabilityAnswer; now: number }) => (
  <Table
    rows={scopesOf(report)}
    empty="No orders yet."
    columns={[
      ['Scope', (scope) => <strong title={scope.chain}>{scope.chain ? scope.name : capitalised(scope.name)}</strong>],
      ['Status', (scope) => <StatusBadge scope={scope} />],
      ['Orders', (scope) => scope.orders],
      [
        'Misses',
        (scope) => (
          <>
            <strong>{scope.misses}</strong> <span class="muted">({scope.allowedMisses} allowed)</span>
            <Meter value={scope.misses} most={scope.allowedMisses} tone={missTone(scope)} />
          </>
        ),
      ],
      ['In a row', (scope) => scope.missesInARow],
      ['Outlook', (scope) => <Outlook scope={scope} limits={report.limits} now={now} />],
    ]}
  />
);
