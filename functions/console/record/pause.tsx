import type { Child } from 'hono/jsx';
import { parse } from '../../../shared/contract/parse.ts';
import type { PauseAnswer } from '../../../shared/contract/pause-answers.ts';
import type { ReliabilityAnswer } from '../../../shared/contract/reliability-answers.ts';
import { label } from '../../../shared/contract/scalars.ts';
import type { Policy } from '../../../shared/rules/policy.ts';
import { readPause } from '../../../shared/usecases/records/records.ts';
import { readReliability } from '../../../shared/usecases/records/reliability.ts';
import { COUNTS_A_SPAN, plural, whereOf } from '../../../shared/views/words.ts';
import { Time, timeLeft } from '../ui/format.tsx';
import { Banner, Card, Facts, Heading } from '../ui/parts.tsx';
import { pausePath } from '../visit/paths.ts';
import type { RecordVisit, Screen, Visit } from '../visit/route.ts';
import { PauseBadges, pauseTitle, pauseTone } from './badges.tsx';
import { Countdown, OperatorNote } from './banners.tsx';
import { causesOf } from './pause-causes.tsx';
import { namedScopesOf, pausesBesides } from './standing.tsx';
import { lengthOf, OrderLink, SwapLink } from './tables.tsx';

export const pauseIdOf = ({ exchange }: Visit): string => parse(label, exchange.req.param('pauseId'), 'pauseId');

function consequences({ state, enforced, scope, voidedBy }: PauseAnswer, { trials }: Policy): string[] {
  if (state === 'voided') {
    const why = voidedBy?.explanation ?? 'It was voided, by the operator or because its misses were corrected.';
    return [why, 'It makes no later pause longer.'];
  }
  if (!enforced) {
    return [state === 'running' ? 'Because of shadow mode, no quote is skipped for it.' : 'Shadow mode lifted it.'];
  }
  if (scope === 'maker') {
    return state === 'running'
      ? [
          'Quotes are rejected until it ends, even after reconnecting.',
          'Then the counts start from zero, with no trial.',
        ]
      : ['When it ended, the counts started from zero.'];
  }
  if (state === 'ended') return ['When it ended, the counts started from zero and a trial began.'];
  return [
    `Quotes ${scope === 'chain' ? 'to this chain' : 'to every chain'} are skipped until it ends. Orders already won should still be filled.`,
    `Then a trial begins: ${plural(trials.fillsToPass, 'order')} filled on time, with at most ${trials.slots} waiting at once.`,
    'One miss during the trial starts a new pause. Repeated pauses double in length.',
  ];
}

function Evidence({ pause, base }: { pause: PauseAnswer; base: string }) {
  const { evidence, reason, voidedBy } = pause;
  const Link = 'filled' in evidence ? SwapLink : OrderLink;
  const tippingId = 'filled' in evidence ? evidence.swapId : evidence.orderId;
  return (
    <Facts
      rows={[
        ['Started', <Time at={pause.startedAt} />],
        ['Length', lengthOf(pause)],
        ['Ended', pause.state === 'ended' && <Time at={pause.endsAt} />],
        ['Voided', pause.voidedAt && <Time at={pause.voidedAt} />],
        ['Counted from', COUNTS_A_SPAN[reason] && <Time at={evidence.from} />],
        ['Tipped by', tippingId && <Link base={base} id={tippingId} />],
        ['Last corrected', voidedBy?.correctedId && <Link base={base} id={voidedBy.correctedId} />],
        ['Voided with', voidedBy?.withPauseId && <a href={pausePath(base, voidedBy.withPauseId)}>An earlier pause</a>],
      ]}
    />
  );
}

/** A reader who comes from an old email must not take "Ended" to mean that its quotes win again. */
function Meanwhile({
  pause,
  report,
  base,
  now,
}: {
  pause: PauseAnswer;
  report: ReliabilityAnswer;
  base: string;
  now: number;
}) {
  const others = pausesBesides(pause, report);
  const [first] = others;
  if (first) {
    return (
      <p class="note bad">
        {pause.state === 'running' ? 'Another pause' : 'This one is over, but another'} is running:{' '}
        <a href={pausePath(base, first.id)}>{whereOf(first)}</a>, for {timeLeft(first.endsAt, now)} more.{' '}
        {others.length > 1 && <a href={base}>See all {others.length}.</a>}
      </p>
    );
  }
  const scope = namedScopesOf(report).find(({ chain = null }) => chain === pause.chain);
  if (pause.scope === 'maker' || !scope?.trial?.enforced) return null;
  return (
    <p class="note warn">
      The solver is now <a href={base}>on trial on {scope.name}</a>.
    </p>
  );
}

export async function pausePage(visit: RecordVisit, overrides?: (pause: PauseAnswer) => Child): Promise<Screen> {
  const { context, solverId, base, now } = visit;
  const [pause, report] = await Promise.all([
    readPause(context, solverId, pauseIdOf(visit)),
    readReliability(context, solverId),
  ]);
  const title = pauseTitle(pause);
  const body = (
    <>
      <Heading title={title} badge={<PauseBadges pause={pause} />}>
        Solver <code>{solverId}</code>
      </Heading>
      <Meanwhile pause={pause} report={report} base={base} now={now} />
      <Banner
        tone={pauseTone(pause)}
        title="Why"
        aside={pause.state === 'running' && <Countdown pause={pause} now={now} />}
      >
        <p class="lead">{pause.explanation}</p>
        <OperatorNote note={pause.note} />
      </Banner>
      <div class="pair">
        <Card title="What it means">
          <ul class="steps">
            {consequences(pause, report.limits).map((sentence) => (
              <li>{sentence}</li>
            ))}
          </ul>
        </Card>
        <Card title="Details">
          <Evidence pause={pause} base={base} />
        </Card>
      </div>
      {overrides?.(pause)}
      {await causesOf(visit, pause)}
    </>
  );
  return { title, body };
}
