import type { Child } from 'hono/jsx';
import { parse } from '../../../shared/contract/parse.ts';
import type { PauseAnswer } from '../../../shared/contract/pause-answers.ts';
import type { ReliabilityAnswer } from '../../../shared/contract/reliability-answers.ts';
import { label } from '../../../shared/contract/scalars.ts';
import { iso } from '../../../shared/contract/time.ts';
import { scopeKeyFrom } from '../../../shared/rules/ids.ts';
import type { Sequel } from '../../../shared/rules/pauses/sequel.ts';
import type { Policy } from '../../../shared/rules/policy.ts';
import { readPause } from '../../../shared/usecases/records/records.ts';
import { readReliability } from '../../../shared/usecases/records/reliability.ts';
import { readSequel } from '../../../shared/usecases/records/sequel.ts';
import { limitsOn } from '../../../shared/views/policy.ts';
import { affects, obstaclesOf, standingInWords } from '../../../shared/views/standing.ts';
import { COUNTS_A_SPAN, plural, whereOf } from '../../../shared/views/words.ts';
import { Time, timeLeft } from '../ui/format.tsx';
import { Banner, Card, Facts, Heading, IdLink } from '../ui/parts.tsx';
import { orderPath, pausePath, swapPath } from '../visit/paths.ts';
import type { RecordVisit, Screen, Visit } from '../visit/route.ts';
import { PauseBadges, pauseTitle, pauseTone } from './badges.tsx';
import { Countdown, OperatorNote, TrialPassed } from './banners.tsx';
import { causesOf } from './pause-causes.tsx';
import { lengthOf } from './tables.tsx';

export const pauseIdOf = ({ exchange }: Visit): string => parse(label, exchange.req.param('pauseId'), 'pauseId');

const SKIPPED_QUOTES = {
  solver: 'to every chain',
  chain: 'to this chain',
  segment: 'for orders in this segment, on every chain,',
};

function consequences({ state, enforced, scope, voidedBy }: PauseAnswer, { trials }: Policy): string[] {
  if (state === 'voided') {
    const why = voidedBy?.explanation ?? 'It was voided, by the operator or because its misses were corrected.';
    return [why, 'It makes no later pause longer.'];
  }
  if (!enforced) {
    return [
      state === 'running'
        ? 'Because of shadow mode, no quote is skipped for it.'
        : 'Because of shadow mode, it was not enforced to its end.',
    ];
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
    `Quotes ${SKIPPED_QUOTES[scope]} are skipped until it ends. Orders already won should still be filled.`,
    `Then a trial begins: ${plural(trials.fillsToPass, 'order')} filled on time, with at most ${trials.slots} waiting at once.`,
    'One miss during the trial starts a new pause. Repeated pauses double in length.',
  ];
}

function Evidence({ pause, base }: { pause: PauseAnswer; base: string }) {
  const { evidence, reason, voidedBy } = pause;
  const pathTo = 'filled' in evidence ? swapPath : orderPath;
  const tippingId = 'filled' in evidence ? evidence.swapId : evidence.orderId;
  return (
    <Facts
      rows={[
        ['Started', <Time at={pause.startedAt} />],
        ['Length', lengthOf(pause)],
        ['Ended', pause.state === 'ended' && <Time at={pause.endsAt} />],
        ['Voided', pause.voidedAt && <Time at={pause.voidedAt} />],
        ['Counted from', COUNTS_A_SPAN[reason] && <Time at={evidence.from} />],
        ['Tipped by', tippingId && <IdLink href={pathTo(base, tippingId)} id={tippingId} />],
        [
          'Last corrected',
          voidedBy?.correctedId && <IdLink href={pathTo(base, voidedBy.correctedId)} id={voidedBy.correctedId} />,
        ],
        ['Voided with', voidedBy?.withPauseId && <a href={pausePath(base, voidedBy.withPauseId)}>An earlier pause</a>],
      ]}
    />
  );
}

interface MeanwhileProps {
  pause: PauseAnswer;
  report: ReliabilityAnswer;
  sequel: Sequel | undefined;
  visit: RecordVisit;
}

/** A reader who comes from an old email must not take "Ended" to mean that its quotes win again, or that a trial still runs. */
function Meanwhile({ pause, report, sequel, visit: { base, now } }: MeanwhileProps) {
  const key = scopeKeyFrom(pause);
  const obstacles = obstaclesOf(report).filter((other) => affects(other, key) && other.pause?.id !== pause.id);
  const other = obstacles.find((obstacle) => obstacle.pause)?.pause;
  return (
    <>
      {sequel?.type === 'passed' && <TrialPassed name={whereOf(pause)} trialPassedAt={iso(sequel.at)} />}
      {sequel?.type === 'failed' && (
        <p class="note calm">
          The trial that followed was failed at <Time at={iso(sequel.at)} />, which started{' '}
          <a href={`${base}/pauses`}>another pause</a>.
        </p>
      )}
      {other ? (
        <p class="note bad">
          {pause.state === 'running' ? 'Another pause' : 'This one is over, but another'} is running:{' '}
          <a href={pausePath(base, other.id)}>{whereOf(other)}</a>, for {timeLeft(other.endsAt, now)} more.
        </p>
      ) : (
        pause.state !== 'running' &&
        obstacles.length > 0 && (
          <p class="note warn">
            {standingInWords(report, [key]).join(' ')} <a href={base}>See how it stands.</a>
          </p>
        )
      )}
    </>
  );
}

export async function pausePage(visit: RecordVisit, overrides?: (pause: PauseAnswer) => Child): Promise<Screen> {
  const { context, solverId, base, now } = visit;
  const [pause, report, sequel] = await Promise.all([
    readPause(context, solverId, pauseIdOf(visit)),
    readReliability(context, solverId),
    readSequel(context, solverId, pauseIdOf(visit)),
  ]);
  const title = pauseTitle(pause);
  const body = (
    <>
      <Heading title={title} badge={<PauseBadges pause={pause} />}>
        Solver <code>{solverId}</code>
      </Heading>
      <Meanwhile pause={pause} report={report} sequel={sequel} visit={visit} />
      <Banner
        tone={pauseTone(pause)}
        title="Why"
        aside={pause.state === 'running' && <Countdown to={pause.endsAt} now={now} />}
      >
        <p class="lead">{pause.explanation}</p>
        <OperatorNote note={pause.note} />
      </Banner>
      <div class="pair">
        <Card title="What it means">
          <ul class="steps">
            {consequences(pause, limitsOn(report.limits, pause.chain)).map((sentence) => (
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
