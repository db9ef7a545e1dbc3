import { chainName } from '../../shared/contract/chain-names.ts';
import { DEFAULT_POLICY, type Policy } from '../../shared/rules/policy.ts';
import { SECOND } from '../../shared/rules/time.ts';
import { durationInWords, grouped, plural } from '../../shared/views/words.ts';
import { when } from '../terminal/tables.ts';
import type { Figures, PolicyReport, Report } from './report.ts';

// What the table and the page both say.

export const summaryOf = ({ history }: Report): string =>
  `${plural(history.events, 'event')} (${plural(history.orders, 'order')}, ${plural(history.swaps, 'swap')}) ` +
  `from ${when(history.from)} to ${when(history.to)}`;

const settingsOf = (policy: Policy) =>
  new Map<string, unknown>(
    Object.entries(policy).flatMap(([section, settings]) =>
      Object.entries(settings).map(([name, value]) => [`${section}.${name}`, value] as const),
    ),
  );
const DEFAULTS = settingsOf(DEFAULT_POLICY);

/** What a lone default policy shows: the settings that decide most pauses. */
const MAIN_SETTINGS = ['pauses.missPercent', 'pauses.extraMisses', 'pauses.missesInARow', 'pauses.baseSeconds'];

/** One policy's values, such as `pauses.missPercent = 5`, for each setting that any policy of the report changes. */
export function comparedSettings({ policies }: Report, policy: Policy): { text: string; isDefault: boolean }[] {
  const changed = policies.flatMap(({ settings }) =>
    [...settingsOf(settings)].filter(([name, value]) => value !== DEFAULTS.get(name)).map(([name]) => name),
  );
  const own = settingsOf(policy);
  return (changed.length > 0 ? [...new Set(changed)] : MAIN_SETTINGS).map((name) => ({
    text: `${name} = ${own.get(name) ?? 'unset'}`,
    isDefault: own.get(name) === DEFAULTS.get(name),
  }));
}

/** Why the total time paused can be longer than the history. */
export const summedOver = ({ solvers }: PolicyReport): string =>
  `summed over ${plural(solvers.filter(({ pauses }) => pauses > 0).length, 'paused solver')}`;

export const pausedFor = ({ pauses, pausedSeconds }: Figures): string =>
  pauses === 0 ? '-' : durationInWords(pausedSeconds * SECOND);

const LISTED = 5;
const some = (items: string[]) =>
  [...items.slice(0, LISTED), ...(items.length > LISTED ? ['more in --json'] : [])].join(', ');

function notesOnPolicy({ name, totals, halts }: PolicyReport): string[] {
  const declared = halts.filter(({ isDeclared }) => isDeclared);
  const spans = declared.map(({ chain, from, to }) => `${chainName(chain)} from ${when(from)} to ${when(to)}`);
  return [
    declared.length > 0 && `declares ${plural(declared.length, 'halt')}: ${some(spans)}.`,
    totals.excused > 0 && `excuses ${plural(totals.excused, 'miss', 'misses')} for halts and blackouts.`,
    totals.gaveWay > 0 &&
      `turns ${plural(totals.gaveWay, 'order')} away from solvers that give way, if their rivals of the last day quoted too.`,
  ].flatMap((text) => (text ? `The policy ${name} ${text}` : []));
}

/** What a reader should know about this history before trusting its figures. */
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
    [history.unowned, "Orders that are nobody's, and count for nobody: #."],
    [history.neverOpened, 'Orders and swaps left out because their opening or offer is not in the history: #.'],
    [
      most('pending'),
      'Orders and swaps still pending at the end: #. If the history is complete to a later time, give --until.',
    ],
    [most('voidedPauses'), 'Pauses that a later fact or a halt voided, counted up to that moment: #.'],
    [history.duplicates, 'Repeated events, counted once: #.'],
    [history.conflicts, 'Events ignored because they contradict an earlier one: #.'],
  ];
  const breakerOff = policies.filter(({ settings }) => history.swaps > 0 && !settings.breaker.enabled);
  return [
    ...history.unknownSolvers.map(
      (solverId) =>
        `--addresses names the solver ${solverId}, which the history never mentions. Check its spelling and letter case.`,
    ),
    ...breakerOff.map(({ name }) => `The policy ${name} suspends no maker, since breaker.enabled is false.`),
    ...policies.flatMap(notesOnPolicy),
    ...counts.filter(([count]) => count > 0).map(([count, text]) => text.replace('#', grouped(count))),
    ...history.firstConflicts.map(({ line, message }) => `Line ${line}: ${message}`),
  ];
}
