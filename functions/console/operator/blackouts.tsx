import type { BlackoutAnswer, PulseAnswer } from '../../../shared/contract/blackouts.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { MINUTE } from '../../../shared/rules/time.ts';
import type { Page } from '../../../shared/store/page.ts';
import { plural, timeInWords } from '../../../shared/views/words.ts';
import { Time } from '../ui/format.tsx';
import { Badge, Card, type Tone } from '../ui/parts.tsx';
import { Pager, Table } from '../ui/table.tsx';
import type { OperatorVisit } from '../visit/route.ts';
import { excusedInWords, Few, SolverLink } from './parts.tsx';

const STATES: Record<BlackoutAnswer['state'], [Tone, string]> = {
  announced: ['bad', 'Announced'],
  running: ['warn', 'Running'],
  ended: ['calm', 'Ended'],
  undone: ['calm', 'Undone by late reports'],
};

type Hour = PulseAnswer['hours'][number];

const hourInWords = ({ filled, failed, blackout }: Hour) =>
  `${plural(filled.length, 'minute')} with a fill, ${failed.length} with a failure, ${blackout.length} in a blackout`;

/** A cell for each minute. A fill is its upper half and a failure its lower, so colour is not the only sign. */
function Strip({ hour, now }: { hour: Hour; now: number }) {
  const cells = (name: string, minutes: readonly number[], y: number, height: number) => (
    <path class={name} d={minutes.map((minute) => `M${minute} ${y}h.85v${height}h-.85z`).join('')} />
  );
  const past = [...Array(60).keys()].filter((minute) => Date.parse(hour.from) + minute * MINUTE <= now);
  return (
    <li title={hourInWords(hour)}>
      <time datetime={hour.from}>{hour.from.slice(11, 16)}</time>
      <svg viewBox="0 0 60 2" preserveAspectRatio="none" role="img" aria-label={hourInWords(hour)}>
        {cells('dry', past, 0, 2)}
        {cells('dark', hour.blackout, 0, 2)}
        {cells('filled', hour.filled, 0, 1)}
        {cells('failed', hour.failed, 1, 1)}
      </svg>
    </li>
  );
}

const Blackouts = ({ blackouts }: Pick<PulseAnswer, 'blackouts'>) => (
  <Table
    rows={blackouts}
    empty="None."
    columns={[
      ['Blackout from', ({ from }) => <Time at={from} />],
      ['To', ({ to }) => (to ? <Time at={to} /> : 'Now')],
      ['State', ({ state }) => <Badge tone={STATES[state][0]}>{STATES[state][1]}</Badge>],
      [
        'Witnesses',
        ({ witnesses, stoodStill }) => (
          <>
            <Few of={witnesses} most={20} show={(witness) => <SolverLink {...witness} />} />
            {stoodStill && <span class="detail">The reader found no new block.</span>}
          </>
        ),
      ],
      ['Excused', ({ excused }) => excusedInWords(excused)],
    ]}
  />
);

/** Each chain's last hours, minute by minute, and its latest blackouts. */
export const Pulses = ({ page, visit }: { page: Page<PulseAnswer>; visit: OperatorVisit }) => (
  <>
    {page.data.map(({ chain, latestFillAt, hours, blackouts }) => (
      <Card
        title={chainName(chain)}
        id={chain}
        about={`${latestFillAt ? `Latest fill: ${timeInWords(Date.parse(latestFillAt))}.` : 'No fill is on record.'}${blackouts.length > 0 ? '' : ' No recent blackout.'}`}
      >
        <ul class="strip">
          {hours.toReversed().map((hour) => (
            <Strip hour={hour} now={visit.now} />
          ))}
          <li class="scale" aria-hidden="true">
            {[':00', ':15', ':30', ':45'].map((minute) => (
              <span>{minute}</span>
            ))}
          </li>
          <li class="legend">
            <span class="filled">A fill</span>
            <span class="failed">An order that became overdue</span>
            <span class="dark">Blackout</span>
          </li>
        </ul>
        {blackouts.length > 0 && <Blackouts blackouts={blackouts} />}
      </Card>
    ))}
    <Pager visit={visit} page={page} />
  </>
);
