import * as z from 'zod';
import {
  type Address,
  type Chain,
  hasAddressForm,
  isSegmentKey,
  type ScopeKey,
  type Segment,
  type SegmentKey,
} from '../../rules/ids.ts';
import { type Excuse, excuseNamed, nameOfExcuse } from '../../rules/operator/excuse.ts';

export const instant = z.int();
export const count = z.int().nonnegative();
export const flag = z.literal(true).optional();

const matching = <Text extends string>(hasForm: (text: string) => boolean) =>
  z.custom<Text>((value) => typeof value === 'string' && hasForm(value));

export const chain = matching<Chain>((text) => /^[-a-z0-9]+:[-_a-zA-Z0-9]+$/.test(text));
export const address = matching<Address>(hasAddressForm);
export const segment = matching<Segment>((text) => /^[-a-z0-9]+$/.test(text));
export const chainOrSegmentKey = z.union([matching<SegmentKey>(isSegmentKey), chain]);
export const scopeKey: z.ZodType<ScopeKey, string> = z.union([z.enum(['solver', 'maker']), chainOrSegmentKey]);
/** Tells the cases of a union apart, where `strictObject` would refuse the fields of a later version. */
export const absent = z.undefined().optional();
export const amount = z.string().regex(/^\d+$/);

/** Shadow mode is stored as no era. */
export const era = z.codec(count.optional(), z.union([count, z.literal('shadow')]), {
  decode: (number) => number ?? 'shadow',
  encode: (era) => (era === 'shadow' ? undefined : era),
});

export const excuse = z.codec(z.string(), z.custom<Excuse>(), { decode: excuseNamed, encode: nameOfExcuse });

export const mark = z.object({ at: instant, number: count });
export const entry = z.object({ number: count, step: instant, trial: count.optional() });

export const webhook = z.object({ url: z.string(), secret: z.string(), format: z.literal('text').optional() });

/** The pattern of a solver's partition. */
export const SOLVER = 'solver#{solverId}';

export const solverPartition = (solverId: string) => SOLVER.replace('{solverId}', () => solverId);

/** Whose partition a key is in. */
export const solverIdOf = ({ pk }: { pk: string }) => pk.slice(solverPartition('').length);
