import type { Child } from 'hono/jsx';
import type { ReliabilityAnswer } from '../../../shared/contract/reliability-answers.ts';
import { SECOND } from '../../../shared/rules/time.ts';
import { listOrders, listPauses, listSwaps } from '../../../shared/usecases/records/records.ts';
import { readReliability } from '../../../shared/usecases/records/reliability.ts';
import { excludedInWords } from '../../../shared/views/exclusions.ts';
import { chainLimitsInWords } from '../../../shared/views/policy.ts';
import { isSkipped } from '../../../shared/views/standing.ts';
import { durationInWords, grouped, onTimeShare, percent, plural } from '../../../shared/views/words.ts';
import { ASK_TO_MEND } from '../ui/damage.tsx';
import { Banner, Card, Heading } from '../ui/parts.tsx';
import { CONSOLE, SETTINGS } from '../visit/paths.ts';
import type { RecordVisit, Screen } from '../visit/route.ts';
import { Banners } from './banners.tsx';
import { Chart, ChartNumbers } from './chart.tsx';
import { MakerCard, makerBanners } from './maker.tsx';
import { ScopesTable } from './standing.tsx';
import { OrdersTable, PausesTable, SwapsTable } from './tables.tsx';

const RECENT = 5;
/** Enough to mark four weeks on the chart for all but a solver that is paused many times every day. */
const CHARTED_PAUSES = 200;

const FirstSteps = ({ solverId }: { solverId: string }) => (
  <Card title="Get started" about="The venue has not reported any orders or swaps for this solver lately.">
    <ol class="steps">
      <li>
        <a href={`${SETTINGS}#keys`}>Create an API key</a> for your solver to use.
      </li>
      <li>
        <a href={`${SETTINGS}#addresses`}>Register the addresses that your fills name</a>, so that your fills count as
        yours.
      </li>
      <li>
        <a href={`${SETTINGS}#webhook`}>Add a webhook</a> to be warned before a pause.
      </li>
      <li>
        Quote as <code>{solverId}</code>. Your orders appear here as the venue reports them.
      </li>
    </ol>
  </Card>
);

function longTermInWords(longTerm: ReliabilityAnswer['longTermMisses']): string {
  const { orders, fills, misses } = longTerm;
  const share = onTimeShare(longTerm);
  return (
    `${plural(orders, 'order')}, ${grouped(fills)} filled on time${share ? ` (${share} of those decided)` : ''}, ` +
    `${grouped(misses)} missed (${percent(misses, orders || 1)}). These figures never cause a pause.`
  );
}

export async function reputationPage({ context, solverId, base, now }: RecordVisit, warning?: Child): Promise<Screen> {
  const [report, pauses, misses, unfilled] = await Promise.all([
    readReliability(context, solverId),
    listPauses(context, solverId, { limit: CHARTED_PAUSES }),
    listOrders(context, solverId, { limit: RECENT, outcome: 'missed' }),
    listSwaps(context, solverId, { limit: RECENT, outcome: 'unfilled' }),
  ]);
  const { longTermMisses: longTerm, maker, limits } = report;
  const excluded = excludedInWords(longTerm.excluded, 'order');
  const hasOrders = longTerm.orders > 0 || report.chains.length > 0 || excluded !== undefined;
  const chart = { daily: longTerm.daily, pauses: pauses.data, now, base };
  const { missPercent, extraMisses, missesInARow, windowSeconds } = limits.pauses;
  const rule =
    `A scope is paused when its misses in ${durationInWords(windowSeconds * SECOND)} exceed ${missPercent}% of its ` +
    `orders plus ${extraMisses}, or at ${missesInARow} in a row.`;

  const body = (
    <>
      <Heading title="Reputation" badge={<code class="muted">{solverId}</code>} />
      {isSkipped(report, 'damaged') && (
        <Banner tone="bad" title="Quotes are being skipped on all chains">
          <p>A record of this solver is damaged. {ASK_TO_MEND}</p>
        </Banner>
      )}
      <Banners report={report} base={base} now={now}>
        {await makerBanners({ context, base }, report, unfilled.data)}
      </Banners>
      {warning}
      {!hasOrders && !maker && base === CONSOLE && <FirstSteps solverId={solverId} />}
      {(hasOrders || !maker || report.solver.status !== 'active') && (
        <Card title="Standing" about={[rule, ...chainLimitsInWords(limits)].join(' ')}>
          <ScopesTable report={report} now={now} />
          {excluded && (
            <p>
              Not counted in the last {longTerm.days} days: <a href={`${base}/orders?outcome=excluded`}>{excluded}</a>.
            </p>
          )}
        </Card>
      )}
      {hasOrders && (
        <>
          <Card title={`Last ${longTerm.days} days`} about={longTermInWords(longTerm)}>
            <Chart {...chart} />
            <ChartNumbers {...chart} />
          </Card>
          <Card title="Recent misses" more={{ href: `${base}/orders?outcome=missed`, label: 'All misses' }}>
            <OrdersTable base={base} rows={misses.data} empty="No misses in the last 30 days." />
          </Card>
        </>
      )}
      {maker && (
        <>
          <MakerCard report={report} base={base} />
          <Card title="Recent unfilled swaps" more={{ href: `${base}/swaps?outcome=unfilled`, label: 'All unfilled' }}>
            <SwapsTable base={base} rows={unfilled.data} empty="No unfilled swaps in the last 30 days." />
          </Card>
        </>
      )}
      <Card
        title="Pause history"
        more={pauses.data.length > 0 ? { href: `${base}/pauses`, label: 'All pauses' } : undefined}
      >
        <PausesTable base={base} rows={pauses.data.slice(0, RECENT)} empty="Never paused." />
      </Card>
    </>
  );
  return { title: 'Reputation', body };
}
