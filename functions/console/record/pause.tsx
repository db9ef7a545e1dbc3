import type { Child } from 'hono/jsx';
import type { PauseAnswer } from '../../../shared/contract/answers.ts';
import { pageQuery } from '../../../shared/contract/lists.ts';
import { parse } from '../../../shared/contract/parse.ts';
import { label } from '../../../shared/contract/scalars.ts';
import type { Chain } from '../../../shared/rules/ids.ts';
import { type Policy, withOverride } from '../../../shared/rules/policy.ts';
import { readAccount } from '../../../shared/usecases/accounts.ts';
import { listOrders, listSwaps, readPause } from '../../../shared/usecases/history.ts';
import { counted } from '../../../shared/views/words.ts';
import { type RecordVisit, readQuery, type Screen, type Visit } from '../route.ts';
import { Time } from '../ui/format.tsx';
import { Card, Facts, Heading } from '../ui/parts.tsx';
import { nothingFound, Pager } from '../ui/table.tsx';
import { PauseBadges, pauseTitle, pauseTone } from './badges.tsx';
import { Countdown, OperatorNote } from './banners.tsx';
import { lengthOf, OrderLink, OrdersTable, SwapLink, SwapsTable } from './tables.tsx';

export const pauseIdOf = ({ exchange }: Visit): string => parse(label, exchange.req.param('pauseId'), 'pauseId');

function consequences({ state, enforced, scope }: PauseAnswer, { trials }: Policy): string[] {
  if (state === 'voided') {
    return ['It was voided, by the operator or because its misses were corrected. It makes no later pause longer.'];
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
    `Then a trial begins: ${counted(trials.fillsToPass, 'order')} filled on time, with at most ${trials.slots} waiting at once.`,
    'One miss during the trial starts a new pause. Repeated pauses double in length.',
  ];
}

function Evidence({ pause, base }: { pause: PauseAnswer; base: string }) {
  const { evidence, reason } = pause;
  const tipping =
    'filled' in evidence
      ? evidence.swapId && <SwapLink base={base} id={evidence.swapId} />
      : evidence.orderId && <OrderLink base={base} id={evidence.orderId} />;
  return (
    <Facts
      rows={[
        ['Started', <Time at={pause.startedAt} />],
        ['Length', lengthOf(pause)],
        ['Ended', pause.state === 'ended' && <Time at={pause.endsAt} />],
        ['Voided', pause.voidedAt && <Time at={pause.voidedAt} />],
        ['Counted from', (reason === 'recent_misses' || reason === 'fill_rate') && <Time at={evidence.from} />],
        ['Tipped by', tipping],
      ]}
    />
  );
}

/** The misses of the span that was counted. A run can reach back past that span, so it has no lower bound. */
async function missesBehind(visit: RecordVisit, pause: PauseAnswer): Promise<Child> {
  const { context, solverId, base } = visit;
  const { reason, evidence } = pause;
  const from = reason === 'misses_in_a_row' ? undefined : Date.parse(evidence.from);
  const span = { ...readQuery(visit, pageQuery), from, to: Date.parse(evidence.to) };
  const gone = 'None are left: they were corrected or excused, or their records have expired.';

  if (pause.scope === 'maker') {
    const { data, cursor } = await listSwaps(context, solverId, { ...span, outcome: 'unfilled' });
    return (
      <Card title="The swaps behind it" about="Unfilled swaps offered in the span that was counted, as they stand now.">
        <SwapsTable base={base} rows={data} empty={nothingFound(visit, cursor, gone)} />
        <Pager visit={visit} cursor={cursor} />
      </Card>
    );
  }
  const chain = (pause.chain ?? undefined) as Chain | undefined;
  const { data, cursor } = await listOrders(context, solverId, { ...span, outcome: 'missed', chain });
  const opened = from === undefined ? 'before the pause, newest first' : 'in the span that was counted';
  return (
    <Card title="The orders behind it" about={`Missed orders opened ${opened}, as they stand now.`}>
      <OrdersTable base={base} rows={data} empty={nothingFound(visit, cursor, gone)} />
      <Pager visit={visit} cursor={cursor} />
    </Card>
  );
}

export async function pausePage(visit: RecordVisit, overrides?: (pause: PauseAnswer) => Child): Promise<Screen> {
  const { context, solverId, base, now } = visit;
  const [pause, account] = await Promise.all([
    readPause(context, solverId, pauseIdOf(visit)),
    readAccount(context, solverId),
  ]);
  const title = pauseTitle(pause);
  const body = (
    <>
      <Heading title={title} badge={<PauseBadges pause={pause} />} />
      <section class={`banner ${pauseTone(pause)}`}>
        <div>
          <h2>Why</h2>
          <p class="lead">{pause.explanation}</p>
          <OperatorNote note={pause.note} />
        </div>
        {pause.state === 'running' && (
          <div class="aside">
            <Countdown pause={pause} now={now} />
          </div>
        )}
      </section>
      <div class="pair">
        <Card title="What it means">
          <ul class="steps">
            {consequences(pause, withOverride(context.policy, account.policy)).map((sentence) => (
              <li>{sentence}</li>
            ))}
          </ul>
        </Card>
        <Card title="Details">
          <Evidence pause={pause} base={base} />
        </Card>
      </div>
      {overrides?.(pause)}
      {pause.reason !== 'operator' && (await missesBehind(visit, pause))}
    </>
  );
  return { title, body };
}
