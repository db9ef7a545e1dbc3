import type { Child, PropsWithChildren } from 'hono/jsx';
import type { PauseAnswer } from '../../../shared/contract/pause-answers.ts';
import type { ReliabilityAnswer } from '../../../shared/contract/reliability-answers.ts';
import { type ScopeFields, scopeKeyFrom } from '../../../shared/rules/ids.ts';
import { DAY, SECOND } from '../../../shared/rules/time.ts';
import { blameInBlackout, ENDS_BY_ITSELF, noFillSince } from '../../../shared/views/blackout.ts';
import { limitsOn } from '../../../shared/views/policy.ts';
import { isSkipped, type NamedScope, namedScopesOf, runningPauses } from '../../../shared/views/standing.ts';
import { durationInWords, moreScopes, plural } from '../../../shared/views/words.ts';
import { Time, timeLeft } from '../ui/format.tsx';
import { Banner } from '../ui/parts.tsx';
import { pausePath, withQuery } from '../visit/paths.ts';
import { NotEnforced, pauseTitle, pauseTone } from './badges.tsx';

const BANNERS_OF_A_KIND = 3;
/** How long the Reputation page says that a trial was passed. */
const PASS_SHOWN_FOR = 2 * DAY;

export const Countdown = ({ to, now, label = 'Ends in' }: { to: string; now: number; label?: string }) => (
  <>
    <span>{label}</span>
    <strong>{timeLeft(to, now)}</strong>
    <span>
      <Time at={to} /> UTC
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
    aside={<Countdown to={pause.endsAt} now={now} />}
  >
    <p class="lead">{pause.explanation}</p>
    {pause.segment && pause.enforced && <p>It does not affect orders outside this segment.</p>}
    <OperatorNote note={pause.note} />
    <a href={pausePath(base, pause.id)}>See what led to it, and what comes next</a>
  </Banner>
);

function TrialBanner(scope: NamedScope, report: ReliabilityAnswer) {
  const { name, trial, chain } = scope;
  if (!trial) return null;
  const left = limitsOn(report.limits, chain).trials.fillsToPass - trial.fills;
  return (
    <Banner
      tone={trial.enforced ? 'warn' : 'calm'}
      title={
        <>
          On trial on {name} {!trial.enforced && <NotEnforced />}
        </>
      }
    >
      {isSkipped(report, 'trial_full', scopeKeyFrom(scope)) && (
        <>
          <p class="lead">
            Quotes are being skipped, because {plural(trial.waiting, 'order is', 'orders are')} waiting.
          </p>
          <p>A slot is freed when its order is filled or its window ends.</p>
        </>
      )}
      <p>
        {left > 0
          ? `It passes after ${plural(left, 'more order')} filled on time.`
          : `It passes once ${plural(trial.pending, 'pending order is', 'pending orders are')} decided.`}{' '}
        {trial.enforced && 'One miss starts a new pause.'}
      </p>
    </Banner>
  );
}

export const TrialPassed = ({ name, trialPassedAt }: Pick<NamedScope, 'name' | 'trialPassedAt'>) =>
  trialPassedAt && (
    <p class="note good">
      The trial on {name} was passed at <Time at={trialPassedAt} />.
    </p>
  );

function GivingWayBanner(scope: NamedScope, { limits }: ReliabilityAnswer, base: string, now: number) {
  const grace = limits.orders.reportGraceSeconds * SECOND;
  const { name, chain, overdue = 0, nextTriedAt } = scope;
  if (!nextTriedAt) return null;
  return (
    <Banner
      tone="warn"
      title={`Giving way on ${name}`}
      aside={<Countdown label="Next tried in" to={nextTriedAt} now={now} />}
    >
      <p class="lead">{plural(overdue, 'order was', 'orders were')} overdue since the last fill on time there.</p>
      <p>
        An order is overdue if it is still unfilled {grace > 0 && durationInWords(grace)} after its window. Until the
        solver is next tried, its quotes to {name} win only if no other is left. One fill on time there ends this. It is
        not a pause.
      </p>
      <a href={withQuery(`${base}/orders`, { chain })}>See the orders</a>
    </Banner>
  );
}

/** Everybody's orders go overdue in a blackout, so this takes the place of the banner for giving way. */
function BlackoutBanner(scope: NamedScope, report: ReliabilityAnswer, base: string) {
  const { name, chain, blackout } = scope;
  if (!chain || !blackout) return null;
  return (
    <Banner tone="calm" title={`Blackout on ${name}`}>
      <p class="lead">{noFillSince({ chain, from: Date.parse(blackout.from) })}.</p>
      <p>
        {blameInBlackout(report.limits.orders)} {ENDS_BY_ITSELF}
      </p>
      {scope.nextTriedAt && isSkipped(report, 'overdue', scopeKeyFrom(scope)) && (
        <p>
          Like any solver with overdue orders, it gives way there: until <Time at={scope.nextTriedAt} /> UTC or its next
          fill on time, its quotes to {name} win only if no other is left.
        </p>
      )}
      <a href={withQuery(`${base}/orders`, { chain })}>See the orders</a>
    </Banner>
  );
}

/** A solver may have 200 chains, and the Standing table lists them. */
function firstOf<Item extends ScopeFields>(items: readonly Item[], banner: (item: Item) => Child, what: string) {
  const rest = items.slice(BANNERS_OF_A_KIND);
  return [
    ...items.slice(0, BANNERS_OF_A_KIND).map(banner),
    rest.length > 0 && <p class="note calm">{`Also ${what} on ${moreScopes(rest)}.`}</p>,
  ];
}

/** What needs attention, worst first. A paused solver should have to read no further. */
export function Banners({
  report,
  base,
  now,
  children,
}: PropsWithChildren<{ report: ReliabilityAnswer; base: string; now: number }>) {
  const scopes = namedScopesOf(report);
  const passed = scopes.filter(
    ({ status, trialPassedAt: at }) => status === 'active' && at && now < Date.parse(at) + PASS_SHOWN_FOR,
  );
  const isNarrow = ({ chain, segment }: PauseAnswer) => Number(Boolean(chain ?? segment));
  const pauses = runningPauses(report).toSorted((a, b) => isNarrow(a) - isNarrow(b));
  const givingWay = scopes.filter((scope) => !scope.blackout && isSkipped(report, 'overdue', scopeKeyFrom(scope)));
  const blackouts = scopes.filter(({ blackout }) => blackout);
  const trials = scopes.filter(({ trial }) => trial);
  return (
    <>
      {firstOf(pauses, (pause) => PauseBanner({ pause, base, now }), 'paused')}
      {children}
      {firstOf(blackouts, (scope) => BlackoutBanner(scope, report, base), 'in a blackout')}
      {firstOf(givingWay, (scope) => GivingWayBanner(scope, report, base, now), 'giving way')}
      {firstOf(trials, (scope) => TrialBanner(scope, report), 'on trial')}
      {firstOf(passed, TrialPassed, 'passed a trial')}
      {report.shadow && (
        <p class="note calm">
          Shadow mode is on: pauses and trials are recorded, but no quote is skipped for them, or for overdue orders.
        </p>
      )}
    </>
  );
}
