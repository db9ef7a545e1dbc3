import type { BlackoutAnswer, PulseAnswer } from '../../../shared/contract/blackouts.ts';
import { MINUTE } from '../../../shared/rules/time.ts';
import type { Blackout } from '../../../shared/rules/unfilled/blackout.ts';
import { causeOfBlackout, ENDS_BY_ITSELF, noFillSince } from '../../../shared/views/blackout.ts';
import { plural, timeInWords } from '../../../shared/views/words.ts';
import { Time } from '../ui/format.tsx';
import { Badge, Banner, Card, type Tone } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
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

/** The page's first words while a blackout lasts. */
export const RunningBlackout = (blackout: Blackout) => (
  <Banner tone="warn" title="Blackout">
    <p class="lead">
      {noFillSince(blackout)}, and {causeOfBlackout(blackout)}.
    </p>
    <p>Misses there are excused. {ENDS_BY_ITSELF}</p>
    <p>Look at the chain in an explorer. If it has fills that Fillwatch lacks, mend your reporting and send them.</p>
  </Banner>
);

const WITNESSES_UNFOLDED = 12;

function Witnesses({ witnesses, stoodStill }: BlackoutAnswer) {
  const folded = witnesses.slice(WITNESSES_UNFOLDED);
  return (
    <>
      <Few of={witnesses.slice(0, WITNESSES_UNFOLDED)} show={SolverLink} />
      {folded.length > 0 && (
        <details>
          <summary>Show {plural(folded.length, 'more witness', 'more witnesses')}</summary>
          <Few of={folded} show={SolverLink} />
        </details>
      )}
      {stoodStill && <span class="detail">The reader found no new block.</span>}
    </>
  );
}

export const Blackouts = ({ blackouts }: PulseAnswer) => (
  <Card title="Latest blackouts" about="A witness is a solver whose order went unfilled while nobody filled.">
    <Table
      rows={blackouts}
      empty="None."
      columns={[
        ['From', ({ from }) => <Time at={from} />],
        ['To', ({ to }) => (to ? <Time at={to} /> : 'Now')],
        ['State', ({ state }) => <Badge tone={STATES[state][0]}>{STATES[state][1]}</Badge>],
        ['Excused', ({ excused }) => excusedInWords(excused)],
        ['Witnesses', Witnesses],
      ]}
    />
  </Card>
);

/** A chain's last hours, minute by minute. */
export const Minutes = ({ pulse, now }: { pulse: PulseAnswer | null; now: number }) => (
  <Card
    title="Minute by minute"
    about={
      pulse?.latestFillAt ? `Latest fill: ${timeInWords(Date.parse(pulse.latestFillAt))}.` : 'No fill is on record.'
    }
  >
    {pulse && (
      <ul class="strip">
        {pulse.hours.toReversed().map((hour) => (
          <Strip hour={hour} now={now} />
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
    )}
  </Card>
);
