import * as z from 'zod';
import { LONGEST_WINDOW } from '../rules/orders/terms.ts';
import { DAY, HOUR, RECORDS_KEPT, SECOND } from '../rules/time.ts';

// Each setting's title, meaning and range are written here once, for the console, the command, OpenAPI and errors.

export interface SettingWords {
  /** It reads well after "the". */
  title: string;
  /** It reads well after "It sets". */
  meaning: string;
  /** It reads well after "must be". */
  range: string;
}

type Fault = { error: (issue: { input?: unknown }) => string };

/** The values that a setting may have: in words, and as a schema that reports any other with `fault`. */
type Range<Schema> = readonly [words: string, schemaOf: (fault: Fault) => Schema];

const WORDS = z.registry<SettingWords>();

/** `"12"` looks like the number that it is said not to be. */
const isQuoted = (input: unknown) => typeof input === 'string' && /^(-?[\d.]+|true|false)$/.test(input.trim());

function setting<Schema extends z.ZodType>(title: string, [range, schemaOf]: Range<Schema>, meaning: string): Schema {
  const error: Fault['error'] = ({ input }) =>
    `${isQuoted(input) ? `is in quotes, and must be ${range} without them` : `must be ${range}`}. It sets ${meaning}`;
  const schema = schemaOf({ error }).meta({ title, description: `It sets ${meaning}. It must be ${range}.` });
  WORDS.add(schema, { title, meaning, range });
  return schema;
}

const wholeWithin = (least: number, most: number, fault: Fault) => z.int(fault).min(least, fault).max(most, fault);

const whole = (least: number, most: number, why = '') =>
  [`a whole number from ${least} to ${most}${why}`, (fault: Fault) => wholeWithin(least, most, fault)] as const;

const wholeOrFalse = (least: number, most: number) =>
  [
    `a whole number from ${least} to ${most}, or false`,
    (fault: Fault) => z.union([wholeWithin(least, most, fault), z.literal(false)], fault),
  ] as const;

const seconds = (least: number, longest: number, why?: string) => whole(least, longest / SECOND, why);

const percent = (most: number) =>
  [
    `a percentage from 0 to ${most}, as a plain number with at most two decimals`,
    (fault: Fault) =>
      z
        .number(fault)
        .min(0, { ...fault, abort: true })
        .max(most, { ...fault, abort: true })
        .refine((value) => Number(value.toFixed(2)) === value, fault),
  ] as const;

const yesOrNo = ['true or false', (fault: Fault) => z.boolean(fault)] as const;
const horizon = seconds(1, RECORDS_KEPT, ', since records are kept for 30 days');
const length = seconds(1, 365 * DAY);

export const sections = {
  orders: z.strictObject({
    evmWindowSeconds: setting(
      'window from an EVM chain',
      seconds(1, LONGEST_WINDOW),
      'the seconds from its quote in which to fill an order that is not exclusive and comes from an EVM chain',
    ),
    otherWindowSeconds: setting(
      'window from another chain',
      seconds(1, LONGEST_WINDOW),
      'the seconds from its quote in which to fill an order that is not exclusive and comes from any other chain',
    ),
    minWindowSeconds: setting(
      'shortest window',
      seconds(0, LONGEST_WINDOW),
      'the seconds of its window that an order must have left at its opening, or it is excluded',
    ),
    requireQuote: setting(
      'need for a quote',
      ['"auto", or true or false', (fault) => z.literal([true, false, 'auto'], fault)],
      "whether an exclusive order without a quote is excluded; with auto, it is once one of the solver's has come with its quote",
    ),
    holdInBlackouts: setting(
      'excuse for blackouts',
      yesOrNo,
      'whether a miss is excused when nobody could fill on its chain',
    ),
    maxOverdue: setting(
      'limit of overdue orders',
      wholeOrFalse(1, 100),
      'how many overdue orders since its last fill on time make a solver give way on a chain; with false, it never does',
    ),
    lateIsMiss: setting(
      'miss for a late fill',
      yesOrNo,
      "whether the solver's own fill after the window is a miss, and not neutral",
    ),
    minInputPercent: setting(
      'smallest input',
      percent(10_000),
      'the share of the quoted input below which an order is excluded',
    ),
    maxInputPercent: setting(
      'largest input',
      percent(10_000),
      'the share of a quoted amount above which an order is excluded',
    ),
    lateFillWaitSeconds: setting(
      'wait for a late fill',
      seconds(0, 7 * DAY),
      'the seconds after its window for which an unfilled order is not yet a miss',
    ),
    reportGraceSeconds: setting(
      'grace for reporting a fill',
      seconds(0, DAY),
      'the seconds that the venue has to report a fill, before its order is overdue or a miss',
    ),
  }),
  pauses: z.strictObject({
    windowSeconds: setting(
      'span of recent misses',
      horizon,
      'for how many seconds orders and misses count towards a pause',
    ),
    missPercent: setting(
      'share of misses allowed',
      percent(100),
      'the share of its recent orders that a solver may miss',
    ),
    extraMisses: setting(
      'number of extra misses allowed',
      whole(0, 1_000_000),
      'how many misses a solver may have on top of that share',
    ),
    missesInARow: setting(
      'limit of misses in a row',
      whole(1, 50),
      'how many misses with no fill on time between them start a pause',
    ),
    baseSeconds: setting('length of a first pause', length, 'the seconds that a pause lasts before any doubling'),
    maxSeconds: setting('length of the longest pause', length, 'the seconds at which repeated pauses stop doubling'),
    lookbackSeconds: setting(
      'memory of earlier pauses',
      seconds(0, 365 * DAY),
      'for how many seconds from its start a pause doubles later ones',
    ),
  }),
  trials: z.strictObject({
    slots: setting(
      'number of trial slots',
      whole(1, 250),
      'how many orders of a trial may be waiting at once; at that many, quotes are skipped',
    ),
    fillsToPass: setting(
      'number of fills to pass a trial',
      whole(1, 1_000_000),
      'how many orders a solver on trial must fill on time',
    ),
  }),
  email: z.strictObject({
    cap: setting(
      'cap on pause emails',
      ['"all" or "trial_failures"', (fault) => z.enum(['all', 'trial_failures'], fault)],
      'which pauses share one email in 24 hours; any others are told at once',
    ),
  }),
  breaker: z.strictObject({
    enabled: setting('fill-rate breaker', yesOrNo, 'whether a maker with a low fill rate is suspended'),
    windowSeconds: setting(
      'span of the fill rate',
      horizon,
      'for how many seconds a swap counts towards the fill rate',
    ),
    minSwaps: setting(
      'number of swaps needed',
      whole(1, 1_000_000),
      'how many filled or unfilled swaps a maker must have before it can be suspended',
    ),
    thresholdPercent: setting('lowest fill rate', percent(100), 'the fill rate below which a maker is suspended'),
    suspensionSeconds: setting(
      'length of a suspension',
      length,
      'the seconds that a suspension lasts before any doubling',
    ),
    swapTimeoutSeconds: setting(
      'last-look deadline',
      seconds(1, HOUR),
      'the seconds in which a maker must answer a swap',
    ),
    reportGraceSeconds: setting(
      'grace for reporting an answer',
      seconds(0, DAY),
      'the seconds that the venue has to report an answer, before its swap is unfilled',
    ),
    makerSigner: setting(
      "maker's place among the signers",
      wholeOrFalse(0, 63),
      "which signature of a returned transaction must be the maker's, counting from 0; with false, none is checked",
    ),
    maxSuspensionSeconds: setting(
      'length of the longest suspension',
      [length[0], (fault) => length[1](fault).optional()],
      'the seconds at which repeated suspensions stop doubling; unset, they never double',
    ),
  }),
};

/** Every setting by its name, such as `pauses.missPercent`. */
export const SETTING_WORDS: ReadonlyMap<string, SettingWords> = new Map(
  Object.entries(sections).flatMap(([section, { shape }]) =>
    Object.entries<z.ZodType>(shape).map(([name, schema]) => [`${section}.${name}`, WORDS.get(schema) as SettingWords]),
  ),
);
