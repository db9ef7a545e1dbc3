import type { Child, PropsWithChildren } from 'hono/jsx';
import { chainName } from '../../../shared/contract/chain-names.ts';
import type { PauseAnswer } from '../../../shared/contract/pause-answers.ts';
import type { ReliabilityAnswer } from '../../../shared/contract/reliability-answers.ts';
import type { Policy } from '../../../shared/rules/policy.ts';
import { explainGivingWay, plural, someOf, whereOf } from '../../../shared/views/words.ts';
import { Time, timeLeft } from '../ui/format.tsx';
import { Banner } from '../ui/parts.tsx';
import { pausePath, withQuery } from '../visit/paths.ts';
import { NotEnforced, pauseTitle, pauseTone } from './badges.tsx';
import { isFull, type NamedScope, namedScopesOf, runningPauses } from './standing.tsx';

const BANNERS_OF_A_KIND = 3;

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

function TrialBanner({ scope, limits }: { scope: NamedScope; limits: Policy }) {
  const { name, trial } = scope;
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
      {isFull(scope, limits) && (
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

function GivingWayBanner({ scope, base }: { scope: ReliabilityAnswer['chains'][number]; base: string }) {
  const { chain, overdue, nextTriedAt } = scope;
  return (
    <Banner tone="warn" title={`Giving way on ${chainName(chain)}`}>
      <p class="lead">{nextTriedAt && explainGivingWay(chain, overdue, Date.parse(nextTriedAt))}</p>
      <a href={withQuery(`${base}/orders`, { chain })}>See the orders</a>
    </Banner>
  );
}

interface FirstBannersProps<Item> {
  of: readonly Item[];
  banner: (item: Item) => Child;
  nameOf: (item: Item) => string;
  /** What is said of the rest, such as `Also paused on`. */
  also: string;
}

/** A solver may have 200 chains, and the Standing table lists them. */
function FirstBanners<Item>({ of, banner, nameOf, also }: FirstBannersProps<Item>) {
  const rest = of.slice(BANNERS_OF_A_KIND);
  return (
    <>
      {of.slice(0, BANNERS_OF_A_KIND).map(banner)}
      {rest.length > 0 && (
        <p class="note warn">
          {also} {someOf(rest.map(nameOf), 10)}.
        </p>
      )}
    </>
  );
}

/** What needs attention, worst first. A paused solver should have to read no further. */
export function Banners({
  report,
  base,
  now,
  children,
}: PropsWithChildren<{ report: ReliabilityAnswer; base: string; now: number }>) {
  const { limits } = report;
  const scopes = namedScopesOf(report);
  return (
    <>
      <FirstBanners
        of={runningPauses(report).toSorted((a, b) => Number(a.scope === 'chain') - Number(b.scope === 'chain'))}
        banner={(pause) => <PauseBanner pause={pause} base={base} now={now} />}
        nameOf={whereOf}
        also="Also paused on"
      />
      {children}
      <FirstBanners
        of={report.chains.filter(
          ({ givesWay, pause }) => givesWay && !pause?.enforced && !report.solver.pause?.enforced,
        )}
        banner={(scope) => <GivingWayBanner scope={scope} base={base} />}
        nameOf={({ chain }) => chainName(chain)}
        also="Also giving way on"
      />
      <FirstBanners
        of={scopes.filter(({ trial }) => trial)}
        banner={(scope) => <TrialBanner scope={scope} limits={limits} />}
        nameOf={({ name }) => name}
        also="Also on trial on"
      />
      {report.shadow && (
        <p class="note calm">Shadow mode is on: pauses and trials are recorded, but no quote is skipped for them.</p>
      )}
    </>
  );
}
