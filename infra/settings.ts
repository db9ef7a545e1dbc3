import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { parse } from '../shared/contract/parse.ts';
import { deploymentPolicy } from '../shared/contract/policy.ts';
import { email, supportUrl } from '../shared/contract/scalars.ts';
import { tableName } from '../shared/deployment.ts';
import { Refusal } from '../shared/errors.ts';
import { DEFAULT_POLICY, type Policy, type PolicyLayer, type PolicyWithChains } from '../shared/rules/policy.ts';

export interface FillwatchProps {
  /** The address that mail comes from. It, or its domain, must be verified in SES in this account and region. */
  readonly sender: string;
  /** What differs from the default policy, with `chains` for what differs on one chain. */
  readonly policy?: PolicyLayer;
  /** Where a solver gets help: an https:// or mailto: link. */
  readonly supportUrl?: string;
  /** Subscribed to the alarms' topic. Default: the sender. */
  readonly alarmEmail?: string;
  /** The origin that links in mail lead to, if you map a domain to the API. Default: the API's own. */
  readonly publicUrl?: string;
  /** An existing table to use, such as a restored one. Default: a new table. */
  readonly table?: string;
  /** Memory, and with it processor time, for the functions that do the work. Default: 512. */
  readonly memoryMb?: number;
  /** Names the alarms, the dashboard and the metrics' dimension. Default: the stack's name. */
  readonly name?: string;
  /** A folder of built functions. Default: those that come with the package. */
  readonly bundles?: string;
}

export interface Settings extends FillwatchProps {
  readonly policy: PolicyWithChains;
  readonly memoryMb: number;
  readonly bundles: string;
}

/** Also the most that many new accounts allow a function. */
export const LEAST_MEMORY_MB = 512;
const MOST_MEMORY_MB = 10_240;

/** dist/bundles, seen from infra/ in a clone and from dist/infra/ in the package. */
export const BUNDLES = fileURLToPath(
  new URL(import.meta.url.endsWith('.ts') ? '../dist/bundles' : '../bundles', import.meta.url),
);

/** A function's variables must fit in 4 KB together. */
const fits = (text: string) => Buffer.byteLength(text) <= 500;
const TOO_LONG = 'must be at most 500 bytes';
const MEMORY = `must be a whole number from ${LEAST_MEMORY_MB} to ${MOST_MEMORY_MB}`;
const ORIGIN = 'must be an https:// origin with no path, such as https://fillwatch.example.com';

export const deploymentName = z
  .string()
  .regex(/^[A-Za-z][A-Za-z0-9-]{0,63}$/, 'must be 1 to 64 letters, digits and hyphens, and begin with a letter');

/** The settings that can be given as text, under the same names as props and as context. */
export const textSettings = z.strictObject({
  sender: email,
  supportUrl: supportUrl.refine(fits, TOO_LONG).optional(),
  alarmEmail: email.optional(),
  publicUrl: z
    .url({ protocol: /^https$/, error: ORIGIN })
    .refine(fits, TOO_LONG)
    .transform((text) => new URL(text))
    .refine(({ href, origin }) => href === `${origin}/`, ORIGIN)
    .transform(({ origin }) => origin)
    .optional(),
  table: tableName.optional(),
  memoryMb: z.coerce
    .number(MEMORY)
    .int(MEMORY)
    .min(LEAST_MEMORY_MB, MEMORY)
    .max(MOST_MEMORY_MB, MEMORY)
    .default(LEAST_MEMORY_MB),
});

/** Refuses a bad prop by name. One that `isToken` has no value until deployment, and is taken on trust. */
export function settingsOf(props: FillwatchProps, isToken: (value: unknown) => boolean): Settings {
  const { policy, bundles = BUNDLES, ...text } = props;
  const trusted = Object.entries(text).filter(([, value]) => isToken(value));
  const schema = textSettings
    .extend({ name: deploymentName.optional() })
    .extend(Object.fromEntries(trusted.map(([key]) => [key, z.any()])) as Record<never, never>);
  return { ...parse(schema, text, 'props'), policy: deploymentPolicy(policy), bundles };
}

/** What the other variables leave of the 4 KB, at their longest. */
const MOST_POLICY_BYTES = 1500;

/**
 * The policy as the functions get it, without the defaults. CloudFormation changes a function's variables before its
 * code, so in an upgrade the old code starts with the new policy, and would refuse every setting that has been added since.
 */
export function policyVariable(policy: PolicyWithChains): string {
  const sections = Object.entries(DEFAULT_POLICY).map(([name, defaults]) => {
    const settings = Object.entries(policy[name as keyof Policy]);
    return [name, Object.fromEntries(settings.filter(([setting, value]) => value !== defaults[setting]))];
  });
  const text = JSON.stringify({ ...Object.fromEntries(sections), chains: policy.chains });
  if (text.length <= MOST_POLICY_BYTES) return text;
  throw new Refusal(
    400,
    `policy.chains: makes the policy ${text.length} bytes, and a function's variables have room for ${MOST_POLICY_BYTES}. ` +
      "Move some chains to the operator's policy: fillwatch policy set",
  );
}
