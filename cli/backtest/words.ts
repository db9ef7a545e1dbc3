import { spellAddress } from '../../shared/contract/address.ts';
import { chainName } from '../../shared/contract/chain-names.ts';
import { DEFAULT_POLICY, type Policy } from '../../shared/rules/policy.ts';
import { SECOND } from '../../shared/rules/time.ts';
import { settingsOf } from '../../shared/views/policy.ts';
import { durationInWords, grouped, plural } from '../../shared/views/words.ts';
import { misdatedInWords } from '../history/load.ts';
import { ignoredInWords } from '../history/read.ts';
import { when } from '../terminal/tables.ts';
import type { Figures, PolicyReport, Report } from './report.ts';

// What the table and the page both say.

export const summaryOf = ({ history }: Report): string =>
  `${plural(history.events, 'event')} (${plural(history.orders, 'order')}, ${plural(history.swaps, 'swap')}) ` +
  `from ${when(history.from)} to ${when(history.to)}`;

const DEFAULTS = settingsOf(DEFAULT_POLICY);

/** What a lone default policy shows: the settings that decide most pauses. */
const MAIN_SETTINGS = ['pauses.missPercent', 'pauses.extraMisses', 'pauses.missesInARow', 'pauses.baseSeconds'];

/** One policy's values, such as `pauses.missPercent = 5`, for each setting that any policy of the report changes. */
export function comparedSettings({ policies }: Report, policy: Policy): { text: string; isDefault: boolean }[] {
  const changed = policies.flatMap(({ settings }) =>
    [...settingsOf(settings)].filter(([name, value]) => value !== DEFAULTS.get(name)).map(([name]) => name),
  );
  const own = settingsOf(policy);
  return (changed.length > 0 ? [...new Set(changed)] : MAIN_SETTINGS).map((name) => {
    // A chain inherits what it does not set.
    const general = name.replace(/^chains\.[^.]+\./, '');
    const value = own.get(name) ?? own.get(general);
    return { text: `${name} = ${value ?? 'unset'}`, isDefault: value === DEFAULTS.get(general) };
  });
}

/** Why the total time paused can be longer than the history. */
export const summedOver = ({ solvers }: PolicyReport): string =>
  `summed over ${plural(solvers.filter(({ pauses }) => pauses > 0).length, 'paused solver')}`;

export const pausedFor = ({ pauses, pausedSeconds }: Figures): string =>
  pauses === 0 ? '-' : durationInWords(pausedSeconds * SECOND);

const LISTED = 5;
const some = (items: string[]) =>
  [...items.slice(0, LISTED), ...(items.length > LISTED ? ['more in --json'] : [])].join(', ');

function notesOnPolicy({ name, totals, blackouts }: PolicyReport): string[] {
  const spans = blackouts.map(({ chain, from, to }) => `${chainName(chain)} from ${when(from)} to ${when(to)}`);
  return [
    spans.length > 0 && `finds ${plural(spans.length, 'blackout')}: ${some(spans)}.`,
    totals.excused > 0 && `excuses ${plural(totals.excused, 'miss', 'misses')} for blackouts.`,
    totals.gaveWay > 0 &&
      `turns ${plural(totals.gaveWay, 'order')} away from solvers that give way, if their rivals of the last day quoted too.`,
  ].flatMap((text) => (text ? `The policy ${name} ${text}` : []));
}

/** Such as `3 window_too_short, 1 withdrawn`. */
export const byReason = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .map(([reason, count]) => `${grouped(count)} ${reason}`)
    .join(', ');

export const DEFINITIONS =
  'A deal is an order or a swap, and an excluded one counts neither for its solver nor against it. A policy turns away ' +
  'the deals that a solver won while it would have been paused, out of trial slots or giving way. Of those, misses ' +
  'prevented are the ones that it really missed, and good fills lost are the ones that it really filled on time.';

function warningsOnPolicy({ name, settings, solvers }: PolicyReport, swaps: number): string[] {
  const unjudged = solvers
    .filter(({ excluded, deals }) => 2 * excluded > deals)
    .map(({ solverId, deals, excludedBy }) => `${solverId} (of ${grouped(deals)}: ${byReason(excludedBy)})`);
  const neutral = solvers
    .filter(({ deals, fills, misses, pending, excluded }) => 2 * (deals - fills - misses - pending - excluded) > deals)
    .map(({ solverId, deals, neutralBy }) => `${solverId} (of ${grouped(deals)}: ${byReason(neutralBy)})`);
  return [
    unjudged.length > 0 &&
      `has excluded most deals of these solvers, so few misses do not clear them: ${some(unjudged)}.`,
    neutral.length > 0 && `counts most orders of these solvers as neither a fill nor a miss: ${some(neutral)}.`,
    swaps > 0 && !settings.breaker.enabled && 'suspends no maker, since breaker.enabled is false.',
  ].flatMap((text) => (text ? `The policy ${name} ${text}` : []));
}

function unattributedInWords({ solverId, fills, fillers }: Report['history']['unattributed'][number]): string {
  const addresses = fillers.map(({ address, chain, fills }) => `${spellAddress(address, chain)} (${grouped(fills)})`);
  return (
    `${plural(fills, 'fill')} of the orders of ${solverId} could not be attributed, and ` +
    `${fills === 1 ? "is taken for a rival's" : "are taken for rivals'"}: ${some(addresses)}. ` +
    `If an address is its own, the figures of ${solverId} are wrong, and so are the totals. Name it with --addresses.`
  );
}

/** Whatever may make a bad solver look good, or a good one bad. */
export function warningsOn({ history, policies }: Report): string[] {
  const { ignored, unowned, orders, swaps, unknownSolvers, misdated } = history;
  const alike = history.alikeSolvers.map((ids) => ids.join(' and '));
  return [
    ...history.unattributed.map(unattributedInWords),
    misdated !== null && misdatedInWords(misdated),
    ...policies.flatMap((policy) => warningsOnPolicy(policy, swaps)),
    2 * unowned > orders && `Most orders are nobody's, and are excluded: ${grouped(unowned)} of ${grouped(orders)}.`,
    ignored.length > 0 && ignoredInWords(ignored),
    alike.length > 0 &&
      `Solver ids that differ only in letter case are taken for different solvers: ${alike.join('; ')}.`,
    ...unknownSolvers.map(
      (solverId) =>
        `--addresses names the solver ${solverId}, which the history never mentions. Check its spelling and letter case.`,
    ),
  ].filter((text) => text !== false);
}

/** What else a reader should know about this history before trusting its figures. */
export function notesOn({ history, addresses, policies }: Report): string[] {
  const most = (figure: keyof Figures) => Math.max(...policies.map(({ totals }) => totals[figure]));
  const inferred = (basis: string) => addresses.filter((address) => address.basis === basis);
  const guesses = inferred('fills').map(({ address, solverId }) => `${address} for ${solverId}`);
  const counts: [number, string][] = [
    [inferred('quotes').length, 'Addresses given to the solver who quoted their exclusive orders: #.'],
    [
      guesses.length,
      `Addresses guessed from who fills a solver's orders: # (${some(guesses)}). Correct them with --addresses.`,
    ],
    [
      inferred('unnamed').length,
      'Exclusive addresses replayed as solvers of their own: #. Name them with --addresses.',
    ],
    [history.neverOpened, 'Orders and swaps left out because their opening or offer is not in the history: #.'],
    [
      most('pending'),
      'Orders and swaps still pending at the end: #. If the history is complete to a later time, give --until.',
    ],
    [most('voidedPauses'), 'Pauses that a later fact or a blackout voided, counted up to that moment: #.'],
    [history.duplicates, 'Repeated events, counted once: #.'],
    [history.conflicts, 'Events ignored because they contradict an earlier one: #.'],
  ];
  return [
    ...policies.flatMap(notesOnPolicy),
    ...counts.filter(([count]) => count > 0).map(([count, text]) => text.replace('#', grouped(count))),
    ...history.firstConflicts.map(({ line, message }) => `Line ${line}: ${message}`),
  ];
}
