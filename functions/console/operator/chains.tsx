import { chainName } from '../../../shared/contract/chain-names.ts';
import { MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { type ChainSummary, summariseChains } from '../../../shared/usecases/chains/directory.ts';
import { noFillSince } from '../../../shared/views/blackout.ts';
import { plural } from '../../../shared/views/words.ts';
import { roughly } from '../ui/format.tsx';
import { Card, Empty, Heading } from '../ui/parts.tsx';
import type { OperatorVisit, Route } from '../visit/route.ts';
import { ChainBadges, isTroubled } from './chain-states.tsx';
import { chainPath, READERS } from './paths.ts';

/** Of each card, so that the page stays small whatever the venue reports. */
const MOST_CHAINS = 200;

function fillsInWords({ blackout, latestFillAt }: ChainSummary, now: number): string {
  if (blackout) return `${noFillSince(blackout)}.`;
  if (latestFillAt === undefined) return 'No recent fill.';
  // A chain's latest fill is known only to the minute.
  return `Latest fill ${now - latestFillAt < MINUTE ? 'under a minute' : roughly(now - latestFillAt)} ago.`;
}

const causeInWords = ({ progress }: ChainSummary) =>
  progress?.cause &&
  `${progress.cause}${progress.lagSeconds ? ` It is ${roughly(progress.lagSeconds * SECOND)} behind.` : ''}`;

const ChainList = ({ chains, now }: { chains: readonly ChainSummary[]; now: number }) => (
  <>
    <ul class="rows chains">
      {chains.slice(0, MOST_CHAINS).map((summary) => (
        <li>
          <a href={chainPath(summary.chain)}>{chainName(summary.chain)}</a>
          <ChainBadges {...summary} />
          <span class="muted">
            {fillsInWords(summary, now)} {causeInWords(summary)}
          </span>
        </li>
      ))}
    </ul>
    {chains.length > MOST_CHAINS && <p class="muted">And {plural(chains.length - MOST_CHAINS, 'other')}.</p>}
  </>
);

export const chainsRoute: Route<OperatorVisit> = {
  path: '/chains',
  async page({ context, now }) {
    const chains = await summariseChains(context);
    const troubled = chains.filter(isTroubled);
    const others = chains
      .filter((summary) => !isTroubled(summary))
      .toSorted((a, b) => chainName(a.chain).localeCompare(chainName(b.chain)));
    const body = (
      <>
        <Heading title="Chains">
          Open a chain for its last hours, its blackouts and its reader, or <a href={READERS}>set a reader</a>.
        </Heading>
        {troubled.length > 0 && (
          <Card title="Needs attention">
            <ChainList chains={troubled} now={now} />
          </Card>
        )}
        {others.length > 0 && (
          <Card title={troubled.length > 0 ? 'Other chains' : 'All chains'}>
            <ChainList chains={others} now={now} />
          </Card>
        )}
        {chains.length === 0 && <Empty>No chain has had a fill, an overdue order or a reader yet.</Empty>}
      </>
    );
    return { title: 'Chains', body };
  },
};
