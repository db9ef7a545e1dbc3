import { MailRefused } from '../../../shared/outbound/ports.ts';
import { isSegmentKey } from '../../../shared/rules/ids.ts';
import { FOREVER } from '../../../shared/rules/time.ts';
import { keyOf } from '../../../shared/store/table.ts';
import { ESCROW } from '../world/node.ts';
import { Unstorable } from '../world/table.ts';
import {
  losesWrites,
  misqueries,
  misreads,
  misreadsPolicy,
  misreadsRestrictions,
  misreadsStreak,
  only,
  withMailer,
  withNode,
  withoutModel,
  withSettings,
  withTable,
} from './parts.ts';

// Each case has a name, the part that it breaks, and the promise that must then be seen to break.

export const ignoresRevisions = { isGuarded: ({ rev }) => rev === undefined };

const SERVICES = [
  ['a table that ignores revisions', ignoresRevisions, /differs? from the recount/],
  [
    'a table that ignores absence guards',
    { isGuarded: ({ rev }) => rev !== undefined },
    /fact of .* is lost|differs? from the recount/,
  ],
  [
    'a table that lets a second mail claim through',
    { isGuarded: (action) => !action.put?.data.sending },
    /two pause emails within a day|emailed twice/,
  ],
  [
    'a table that reports a timed-out commit as done',
    withTable((table) => ({
      write: (actions) => table.write(actions).catch((error) => error.status === 503 || Promise.reject(error)),
    })),
    /An answered fact is lost/,
  ],
  [
    'a restriction written apart from its scope',
    withTable((table) => ({
      async write(actions) {
        const isGate = (action) => keyOf(action).sk.startsWith('solver#');
        for (const part of [actions.filter((action) => !isGate(action)), actions.filter(isGate)]) {
          if (part.length > 0) await table.write(part);
        }
      },
    })),
    /The restriction of . does not match/,
  ],
  [
    'a query that takes a short page for the last',
    withTable((table) => ({ query: async (query) => ({ items: (await table.query(query)).items }) })),
    /A selection is stale/,
  ],
  [
    'a mailer that retries',
    withMailer((mailer, mail) => mailer.send(mail).catch(() => mailer.send(mail))),
    /two pause emails within a day|emailed twice/,
  ],
  [
    'a mailer that takes a time-out for a refusal',
    withMailer((mailer, mail) => mailer.send(mail).catch(() => Promise.reject(new MailRefused()))),
    /two pause emails within a day|emailed twice/,
  ],
  [
    'a mailer that hides its failures',
    withMailer((mailer, mail) => mailer.send(mail).catch(() => {})),
    /never emailed/,
  ],
  [
    'a webhook client that takes every answer for success',
    {
      context: (context) => ({
        ...context,
        webhooks: { ...context.webhooks, post: (...args) => context.webhooks.post(...args).then(() => 200) },
      }),
    },
    /never delivered/,
  ],
];

const RULES = [
  ['a venue that is never known to report quotes', withSettings({ requireQuote: false }), /rule of requireQuote/],
  ['a forgotten refusal', misreads(/^order#/, () => ({ refusedFills: undefined })), /refused fill of .* is forgotten/],
  [
    'a failed trial that outlives its cause',
    misreads(/scope#/, ({ running }) => ({ running: running && { ...running, trialFrom: undefined } })),
    /has no cause left/,
  ],
  [
    'a period that takes in every order',
    misreads(/scope#/, ({ running }) => ({ running: running && { ...running, periodFrom: { at: 0, number: 1 } } })),
    /The period of .* has changed/,
  ],
  [
    'a sweep that overlooks leases',
    only(
      'sweep',
      misreads(/^stream#/, () => ({ facts: [] })),
    ),
    /blames the wrong side/,
  ],
  [
    'a table that hides an event that fails',
    withTable((table) => ({
      write: (actions) => table.write(actions).catch((error) => error instanceof Unstorable || Promise.reject(error)),
    })),
    /An answered fact is lost/,
  ],
  ['a late fill that is always a miss', withSettings({ lateIsMiss: true }), /terms of .* do not follow the policy/],
  ["an operator's policy that is never read", misreadsPolicy(() => undefined), /terms of .* do not follow the policy/],
  [
    "an operator's limits for a chain that are never read",
    misreadsPolicy((policy) => policy && { ...policy, chains: undefined }),
    /paused against the rules|should have been paused|has the wrong length/,
  ],
];

const GIVING_WAY = [
  ['another maxOverdue', withSettings({ maxOverdue: 4 }), /gives way against the rules/],
  [
    'a streak that starts again with each order',
    only(
      'sweep',
      misreads(/scope#/, () => ({ streak: undefined })),
    ),
    /The streak of/,
  ],
  ['a rest that is always the longest', only('report', misreadsStreak({ firstAt: 0 })), /gives way against the rules/],
  [
    'a slow report that is forgotten',
    misreads(/scope#/, () => ({ slowReports: undefined })),
    /gives way against the rules/,
  ],
  [
    'a straggler that ends a streak',
    only(
      'report',
      misreads(/scope#/, ({ streak, runs }) => streak && { runs: [{ ...runs.at(-1), first: 1 }] }),
    ),
    /The streak of .* has 0 orders/,
  ],
  [
    'an old streak that never begins anew',
    only(
      'sweep',
      misreads(/^pulse#/, ({ latestFillAt }) => latestFillAt && { latestFillAt: 1 }),
    ),
    /The streak of/,
  ],
  [
    'a late fill that is taken for none',
    misreadsStreak({ foundAt: FOREVER }),
    /gives way against the rules.*"fillsLate":true/,
  ],
  [
    'a solver that is told each time that it gives way',
    misreads(/scope#/, () => ({ gaveWayAt: undefined })),
    /told twice in an hour/,
  ],
  [
    'a solver that is never told that it gives way',
    misreads(/scope#/, () => ({ gaveWayAt: FOREVER })),
    /not told that it gives way/,
  ],
  [
    'a selection in which nobody gives way',
    only(
      'select',
      misreadsRestrictions(() => ({ givesWay: undefined })),
    ),
    /A selection is stale or wrong/,
  ],
  [
    'a selection to which late is no better than never',
    only(
      'select',
      misreadsRestrictions(({ givesWay }) => ({
        givesWay: givesWay?.map((part) => ({ ...part, fillsLate: undefined })),
      })),
    ),
    /A selection is stale or wrong/,
  ],
  [
    'a selection with no last resort',
    only(
      'select',
      misreadsRestrictions(({ scopes }) => ({ scopes: scopes.map((part) => ({ ...part, byRule: undefined })) })),
    ),
    /A selection is stale or wrong/,
  ],
];

const withExcuses = (holdInBlackouts) => misreads(/account$/, () => ({ policy: { orders: { holdInBlackouts } } }));

const isAnnouncement = (action) => keyOf(action).sk.startsWith('blackout#');

const BLACKOUTS = [
  [
    'a fill that wipes out the earlier minutes',
    only(
      'report',
      misreads(/^pulse#/, () => ({ filled: { first: 0, marks: '' } })),
    ),
    /The dry minutes of/,
  ],
  [
    'a witness that wipes out the others',
    only(
      'sweep',
      misreads(/^pulse#/, () => ({ witnesses: [] })),
    ),
    /The witnesses of/,
  ],
  [
    'an order that is a witness only if it was overdue',
    only(
      'report',
      losesWrites(
        ({ put }, actions) => put?.pk.startsWith('pulse#') && !actions.some((other) => other.put?.data.fills?.length),
      ),
    ),
    /The witnesses of/,
  ],
  ['a blackout that excuses nobody', only('sweep', withExcuses(false)), /judged a miss in a blackout/],
  ['a blackout that excuses a solver who is denied it', only('sweep', withExcuses(true)), /excused by no blackout/],
  [
    'a blackout that is not applied to earlier misses',
    misqueries((items) => items.filter(({ sk }) => sk !== 'latest-miss')),
    /is a miss that a blackout/,
  ],
  ['a blackout that is never announced', losesWrites(isAnnouncement), /is not announced/],
  ['an announcement that no fill ends', only('report', losesWrites(isAnnouncement)), /announced in no blackout/],
  [
    'a selection that overlooks announcements',
    only(
      'select',
      misqueries((items) => items.filter(({ sk }) => !sk.startsWith('blackout#'))),
    ),
    /stale about the blackout/,
  ],
  [
    'a blackout whose end the venue never hears of',
    losesWrites(({ put }) => put?.data.notices?.[0].type === 'blackout_ended'),
    /venue was told wrongly/,
  ],
];

const isReader = (action) => keyOf(action).pk === 'readers';

const NODES = [
  [
    'a node that leaves out a log',
    withNode((node) => ({ logs: (...args) => node.logs(...args).then((logs) => logs.slice(1)) })),
    /Progress passed the log/,
  ],
  [
    'a node that hides its reorganisations',
    withNode((node) => ({ block: (number) => node.block(number).then((block) => ({ ...block, hash: '' })) })),
    /The reader skipped/,
  ],
  [
    'a reader that is never behind',
    losesWrites(({ put }) => put?.data.isLagging && put.data.indexedTo !== put.data.readFrom),
    /its reader is not behind/,
  ],
  [
    'a sweep that overlooks a lagging reader',
    only(
      'sweep',
      misreads(/^chains/, () => ({ isLagging: undefined })),
    ),
    /overdue while its reader is behind/,
  ],
  [
    'a standstill that is not stored',
    only(
      'reader',
      losesWrites(({ put }, actions) => put?.pk.startsWith('pulse#') && actions.some(isReader)),
    ),
    /standstill of .* was overlooked/,
  ],
];

const forgetsEscrows = misreads(/^chains/, ({ settlers }) => ({ settlers: settlers?.filter((one) => one !== ESCROW) }));
const takesEveryTransfer = withNode(() => ({ canTransfer: async () => true }));
const hasNoRecords = withNode((node) => ({ isFilled: (...args) => node.isFilled(...args).then(() => false) }));

const CHECKS = [
  ['an escrow that is never looked at', forgetsEscrows, /"passes", not "deposit|not known to be funded in time/],
  [
    'a deposit that is never too late',
    withSettings({ minWindowSeconds: 0 }),
    /not "deposit: window_too_short|not known to be funded in time/,
  ],
  [
    'a refund that waits for no indexer',
    only(
      'report',
      misreads(/^chains/, () => ({ indexedTo: undefined })),
    ),
    /not "progress: waits/,
  ],
  [
    'a chain that is always watched',
    misreads(/^pulse#/, ({ latestFillAt = 1 }) => ({ latestFillAt })),
    /not "visibility: unsupported/,
  ],
  ['a settler that has no records', hasNoRecords, /not "settler: waits/],
  ['a settler that is never asked', withNode(() => ({ isFilled: async () => false })), /not "settler: waits/],
  ['a token that takes every transfer', takesEveryTransfer, /"passes", not .*recipient: unfillable/],
  [
    'a token that takes no transfer',
    withNode(() => ({ canTransfer: async () => false })),
    /end in "recipient: unfillable"/,
  ],
  [
    'a recipient that is never a contract',
    only(
      'reader',
      withNode(() => ({ hasCode: async () => false })),
    ),
    /"passes", not .*recipient: destination_call/,
  ],
  ['an answer that is forgotten', misreads(/^order#/, () => ({ finding: undefined })), /did not stand/],
];

const SEGMENTS = [
  [
    'a segment whose counts are lost',
    losesWrites(({ put, rev }) => rev && put?.sk.startsWith('scope#in-segment')),
    /in-segment.* differs? from the recount/,
  ],
  [
    'a selection that overlooks segments',
    only(
      'select',
      misreadsRestrictions(({ scopes }) => ({ scopes: scopes.filter(({ scope }) => !isSegmentKey(scope)) })),
    ),
    /A selection is stale or wrong/,
  ],
  [
    "a segment's pause that binds every order",
    only(
      'select',
      misreadsRestrictions(({ scopes }) => ({
        scopes: scopes.map((part) => (isSegmentKey(part.scope) ? { ...part, scope: 'solver' } : part)),
      })),
    ),
    /A selection is stale or wrong/,
  ],
];

const PAUSE_STANDS = /filled all that it could, and its pause/;

const PROMISE = [
  ['an honest solver that answers for abandoned checkouts', withoutModel(forgetsEscrows), PAUSE_STANDS],
  ['an honest solver that answers for blocked recipients', withoutModel(takesEveryTransfer), PAUSE_STANDS],
  ['an honest solver that answers for a halt', withoutModel(withExcuses(false)), PAUSE_STANDS],
  [
    'an honest solver that answers for a missing log',
    withoutModel(hasNoRecords),
    /is the miss of a solver that filled/,
  ],
];

export const SABOTAGES = [
  ...SERVICES,
  ...RULES,
  ...GIVING_WAY,
  ...BLACKOUTS,
  ...NODES,
  ...CHECKS,
  ...SEGMENTS,
  ...PROMISE,
];
