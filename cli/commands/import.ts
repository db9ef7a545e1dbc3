import type { EventResult } from '../../shared/client/events.ts';
import type { Connection } from '../../shared/client/http.ts';
import type { Receipt } from '../../shared/client/receipts.ts';
import { Reporter } from '../../shared/client/reporter.ts';
import { Refusal } from '../../shared/errors.ts';
import { MINUTE } from '../../shared/rules/time.ts';
import { EVIDENCE_FOR } from '../../shared/rules/unfilled/blackout.ts';
import { durationInWords, plural } from '../../shared/views/words.ts';
import type { Registrations } from '../history/addresses.ts';
import { excuse, latestStatements, registerAddresses } from '../history/annotations.ts';
import { type Fact, type History, loadHistory, misdatedInWords } from '../history/load.ts';
import { markQuoteRequired } from '../history/quotes.ts';
import { ignoredInWords } from '../history/read.ts';
import { refuseUnregistered, registeredIn } from '../history/unregistered.ts';
import { connect, type Remote, refusedWith } from '../remote/service.ts';
import { remark, show } from '../terminal/output.ts';
import { type ProgressLine, withProgress } from '../terminal/progress.ts';
import { fields } from '../terminal/tables.ts';

interface ImportOptions extends Remote {
  utc?: boolean;
  live?: boolean;
  eventsOnly?: boolean;
  infer: boolean;
}

/** Each fact's event as it was written. */
type Texts = Map<Fact, string>;

type Summary = ReturnType<typeof emptySummary>;

const emptySummary = ({ facts, ignored, misdated }: History, backfill: boolean) => ({
  events: facts.length,
  backfill,
  ignored,
  misdated,
  recorded: 0,
  duplicates: 0,
  conflicts: 0,
  tooOld: 0,
  /** Fills marked `refused`, which are meant to be conflicts. */
  refusedAgain: 0,
  /** Refused or unanswered, or never sent because an earlier one was. */
  undelivered: 0,
  unowned: 0,
  addressesRegistered: 0,
  excused: 0,
  problems: [] as { line: number; message: string }[],
});

const COUNT_OF = {
  recorded: 'recorded',
  duplicate: 'duplicates',
  conflict: 'conflicts',
  too_old: 'tooOld',
} as const satisfies Record<EventResult['status'], keyof Summary>;
const isStored = (receipt: Receipt): receipt is EventResult => Object.hasOwn(COUNT_OF, receipt.status);
const PROBLEMS_NAMED = 20;
const NOT_ALL_RECORDED = 2;

export async function importEvents(file: string, options: ImportOptions): Promise<void> {
  const connection = connect(options, 'venue');
  const summary = await withProgress(async (progress) => {
    const texts: Texts = new Map();
    const history = await loadHistory({ path: file, utc: options.utc }, undefined, progress, (fact, json) =>
      texts.set(fact, JSON.stringify(json)),
    );
    const { facts } = history;
    const statements = latestStatements(options.eventsOnly ? [] : facts);
    const isAnnotated = statements.size > 0 || (!options.eventsOnly && facts.some(isExcused));
    const operator = isAnnotated ? await connectOperator(options) : undefined;
    await refuseIfAhead(
      connection,
      facts.reduce((latest, fact) => (fact.event.at >= latest.event.at ? fact : latest)),
    );

    const registered = await registeredIn(connection, facts);
    const known: Registrations = new Map(registered);
    for (const [address, { registeredTo }] of statements)
      known.set(address, { solverId: registeredTo, basis: 'stated' });
    if (options.infer) refuseUnregistered(facts, known);
    markQuoteRequired(facts, known);

    const summary = emptySummary(history, !options.live);
    if (operator) summary.addressesRegistered = await registerAddresses(operator, statements, registered);
    await send({ connection, operator }, facts, texts, summary, progress);
    return summary;
  });
  if (summary.undelivered > 0) process.exitCode = 1;
  else if (summary.conflicts + summary.tooOld > 0) process.exitCode = NOT_ALL_RECORDED;
  show(options, summary, summaryLines);
}

const isExcused = (fact: Fact) => Boolean(fact.excused) && fact === fact.deal?.start;

async function connectOperator(options: Remote): Promise<Connection> {
  const hint = "This file registers addresses or excuses misses, which takes an operator's key, or give --events-only.";
  const operator = connect(options, 'operator', hint);
  await operator.call('GET', '/api/v1/admin/shadow').catch((error) => {
    throw refusedWith(error, 403) ? new Refusal(403, [hint, 'No event was sent.']) : error;
  });
  return operator;
}

/**
 * Only the service knows its clock. It is asked about the latest event in a request that also holds one dated in the
 * year 4000, which makes it refuse the whole request and store nothing.
 */
async function refuseIfAhead(connection: Connection, latest: Fact): Promise<void> {
  const events = [new Date(latest.event.at), new Date('4000-01-01')].map((at) => ({
    type: 'order.refunded',
    orderId: '-',
    at,
  }));
  await connection.call('POST', '/api/v1/events', { body: { events }, repeatable: true }).catch((error) => {
    if (!refusedWith(error, 400)) throw error;
    const complaint = error.messages.find((message) => message.startsWith('events[0].'));
    if (complaint)
      throw new Refusal(400, [`line ${latest.number}: ${complaint.replace('events[0].', '')}`, 'No event was sent.']);
  });
}

async function send(
  { connection, operator }: { connection: Connection; operator?: Connection },
  lines: readonly Fact[],
  texts: Texts,
  summary: Summary,
  progress: ProgressLine,
): Promise<void> {
  let [answered, failed] = [0, false];
  const reporter: Reporter = new Reporter(connection, {
    backfill: summary.backfill,
    maxBuffered: 2000,
    giveUpAfterMs: MINUTE,
    // Drops are counted from the events' receipts.
    onDrop() {},
    onRetry(error, failures) {
      // A key that has stopped working will not start again.
      if (error.status === 401 || error.status === 403) {
        summary.problems.push({ line: lines[answered]?.number ?? 0, message: error.message });
        failed = true;
        void reporter.close(1);
      } else if (failures === 1) remark(`${error.message} Trying again for up to a minute.`);
    },
  });
  const count = (line: Fact, receipt: Receipt) => {
    if (!isStored(receipt)) {
      if (!failed) summary.problems.push({ line: line.number, message: receipt.message });
      failed = true;
      return;
    }
    progress.at('Importing events', ++answered, lines.length);
    if (line.refused && receipt.status === 'conflict') {
      summary.refusedAgain++;
      return;
    }
    summary[COUNT_OF[receipt.status]]++;
    if (line === line.deal?.start && receipt.status === 'recorded' && receipt.reason === 'no_solver') summary.unowned++;
    if (receipt.status === 'conflict' && summary.conflicts <= PROBLEMS_NAMED) {
      summary.problems.push({ line: line.number, message: receipt.message ?? '' });
    }
  };
  for (const line of lines) {
    await reporter.room();
    if (failed) break;
    const quoteRequired = line.event.type === 'order.opened' ? line.event.quoteRequired : undefined;
    const event = { ...JSON.parse(texts.get(line) as string), quoteRequired };
    const counted = reporter.report(event).then((receipt) => count(line, receipt));
    if (!operator || !isExcused(line)) continue;
    // Before its other facts, so that it is never a miss, not even for a moment, nor taken for evidence of a blackout.
    await counted;
    if (!failed && (await excuse(operator, line))) summary.excused++;
  }
  await reporter.flush();
  await reporter.close();
  summary.undelivered = lines.length - answered;
}

function summaryLines(summary: Summary): string[] {
  const { events, backfill, ignored, misdated, recorded, undelivered, unowned, problems } = summary;
  const remarks = [
    ...problems.map(({ line, message }) => `Line ${line}: ${message}`),
    ignored.length > 0 && ignoredInWords(ignored),
    misdated !== null && misdatedInWords(misdated),
    undelivered > 0 && 'The import stopped early. Run it again: what is already recorded counts once.',
    unowned > 0 &&
      `${plural(unowned, 'order')} came with no registered address or quote, and will never count for a solver.`,
    recorded > 0 && backfill && 'Imported as backfill: the events are counted, and start no pause.',
    recorded > 0 &&
      `A halt is found only in the last ${durationInWords(EVIDENCE_FOR)}. Declare an incident for each earlier blackout that a backtest finds, or its misses count.`,
    recorded > 0 && 'Orders that were never filled stay pending until a sweep judges them.',
  ].filter((text) => text !== false);
  return [
    ...fields({
      Events: events,
      Recorded: recorded,
      Duplicates: summary.duplicates,
      'Conflicts, ignored': summary.conflicts,
      'Over 28 days old, ignored': summary.tooOld,
      'Refused, as they were before': summary.refusedAgain || null,
      'Not delivered': undelivered || null,
      'Addresses registered': summary.addressesRegistered || null,
      Excused: summary.excused || null,
    }),
    ...(remarks.length > 0 ? ['', ...remarks] : []),
  ];
}
