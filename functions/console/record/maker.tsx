import type { SwapAnswer } from '../../../shared/contract/maker-answers.ts';
import type { ReliabilityAnswer } from '../../../shared/contract/reliability-answers.ts';
import { SECOND } from '../../../shared/rules/time.ts';
import { swaps } from '../../../shared/store/kinds/swaps.ts';
import { getOne } from '../../../shared/store/read.ts';
import { excludedInWords } from '../../../shared/views/exclusions.ts';
import { isSkipped } from '../../../shared/views/standing.ts';
import { durationInWords, percent, plural } from '../../../shared/views/words.ts';
import { Time } from '../ui/format.tsx';
import { Banner, Card, Stat } from '../ui/parts.tsx';
import { swapPath } from '../visit/paths.ts';
import type { RecordVisit } from '../visit/route.ts';
import { MakerBadge } from './badges.tsx';
import { gapInWords } from './timeline.tsx';

type Maker = NonNullable<ReliabilityAnswer['maker']>;
type Visit = Pick<RecordVisit, 'context' | 'base'>;

const Rejection = ({ maker }: { maker: Maker }) => (
  <p>
    Your quotes are rejected with <code>{maker.statusMessage}</code>
  </p>
);

/** A suspended maker gets only the suspension's message, but any other cause of being offline outlasts it. */
const Effect = ({ maker }: { maker: Maker }) =>
  maker.status === 'suspended' ? (
    <p>This applies as well as the suspension, and will keep you offline after it.</p>
  ) : (
    <Rejection maker={maker} />
  );

async function tamperingBanner({ context, base }: Visit, maker: Maker) {
  if (!maker.tampering) return null;
  const { at, swapId } = maker.tampering;
  const swap = swapId === null ? undefined : await getOne(context, swaps, { swapId });
  const lateBy = swap?.offer ? Date.parse(at) - swap.deadline : 0;
  return (
    <Banner tone="bad" title="Offline for tampering">
      <p class="lead">
        The transaction that you returned on <Time at={at} /> was not the one offered, or could not be read.
      </p>
      {lateBy > 0 && <p>That answer was also {gapInWords(lateBy)} late.</p>}
      {maker.streamLive || maker.status === 'suspended' ? (
        <Effect maker={maker} />
      ) : (
        <p>No stream is live either. One new stream clears both.</p>
      )}
      <p>
        Return each transaction as it was offered, with only your signature added. Then{' '}
        {maker.streamLive ? 'reconnect: the stream that you have now does not clear this.' : 'connect a new stream.'}
      </p>
      {swap ? (
        <a href={swapPath(base, swap.swapId)}>See the swap</a>
      ) : (
        <a href={`${base}/swaps`}>See your recent swaps</a>
      )}
    </Banner>
  );
}

/** A maker that has never had a stream is not skipped in selection, but its streamed quotes would be rejected. */
function NoStreamBanner({ maker, isOut }: { maker: Maker; isOut: boolean }) {
  const { streamLive, streamEndedAt, status } = maker;
  const isExpected = isOut || (!streamEndedAt && status === 'offline');
  if (streamLive || !isExpected) return null;
  return (
    <Banner tone="warn" title="Offline with no stream">
      <p class="lead">
        {streamEndedAt ? (
          <>
            Your last stream ended on <Time at={streamEndedAt} />.
          </>
        ) : (
          'The venue reports no live stream of yours.'
        )}
      </p>
      <Effect maker={maker} />
      <p>Connect your swap stream. Being offline does not count against you.</p>
    </Banner>
  );
}

/** A maker that answers in time without signing sees nothing wrong on its side, and is told only of its fill rate. */
export function SigningAdvice({ swaps }: { swaps: readonly SwapAnswer[] }) {
  const unsigned = swaps.find(({ reason }) => reason === 'not_signed');
  if (!unsigned) return null;
  return (
    <p class="note warn">
      A reply without a valid signature of the maker counts as unfilled. Sign each transaction
      {unsigned.makerSigner !== null && ` as signer ${unsigned.makerSigner}, counting from 0,`} before you return it.
    </p>
  );
}

/** Why a maker's quotes are turned away, a banner for each cause. A suspension has its own, among the pauses. */
export async function makerBanners(visit: Visit, { maker, skips }: ReliabilityAnswer, unfilled: readonly SwapAnswer[]) {
  if (!maker) return null;
  return (
    <>
      {maker.unfilled > 0 && <SigningAdvice swaps={unfilled.slice(0, maker.unfilled)} />}
      {await tamperingBanner(visit, maker)}
      <NoStreamBanner maker={maker} isOut={isSkipped({ skips }, 'offline')} />
      {maker.streamLive && isSkipped({ skips }, 'paused', 'solver') && (
        <p class="note warn">
          Your stream is live, but the pause on all chains keeps your quotes out of selection until it ends.
        </p>
      )}
    </>
  );
}

function Suspension({ maker, base }: { maker: Maker; base: string }) {
  if (maker.status !== 'suspended' || !maker.pause) return null;
  const { evidence } = maker.pause;
  const swapId = 'swapId' in evidence && evidence.swapId;
  return (
    <>
      <Rejection maker={maker} />
      <p>
        The suspension ends by itself, and reconnecting does not shorten it.{' '}
        {swapId && <a href={swapPath(base, swapId)}>See the swap that started it</a>}
      </p>
    </>
  );
}

export function MakerCard({ report: { maker, skips, limits }, base }: { report: ReliabilityAnswer; base: string }) {
  if (!maker) return null;
  const { breaker } = limits;
  const decided = maker.filled + maker.unfilled;
  const excluded = excludedInWords(maker.excluded, 'swap');
  const accepted = isSkipped({ skips }, 'paused', 'solver')
    ? 'Quotes are accepted, but never selected'
    : 'Quotes are accepted';
  return (
    <Card
      title="Streaming maker"
      about={`Each swap must come back unchanged and signed within ${durationInWords(breaker.swapTimeoutSeconds * SECOND)}.`}
    >
      <div class="stats">
        <Stat label="Status" value={<MakerBadge status={maker.status} />}>
          {maker.quotesAccepted ? accepted : 'Quotes are rejected'}
        </Stat>
        <Stat label="Fill rate" value={decided > 0 ? percent(maker.filled, decided) : 'No swaps'}>
          {maker.filled} of {plural(decided, 'swap')} within {durationInWords(breaker.windowSeconds * SECOND)}
        </Stat>
        <Stat label="Suspended below" value={breaker.enabled ? `${breaker.thresholdPercent}%` : 'No limit'}>
          {breaker.enabled ? `once there are ${plural(breaker.minSwaps, 'swap')}` : 'The breaker is off'}
        </Stat>
      </div>
      {excluded && (
        <p>
          Not counted in the last 24 hours: <a href={`${base}/swaps?outcome=excluded`}>{excluded}</a>.
        </p>
      )}
      <Suspension maker={maker} base={base} />
    </Card>
  );
}
