import { chainName } from '../contract/chain-names.ts';
import type { SettingAnswer } from '../contract/policy-answers.ts';
import { SETTING_WORDS } from '../contract/settings.ts';
import { chainOf, type ScopeKey } from '../rules/ids.ts';
import {
  type AppliedLayer,
  applyLayers,
  chainsIn,
  DEFAULT_POLICY,
  effectivePolicy,
  type Layers,
  type Policy,
  type PolicyLayer,
  type PolicyWithChains,
  policyFor,
} from '../rules/policy.ts';
import { SECOND } from '../rules/time.ts';
import { durationInWords } from './words.ts';

type Value = SettingAnswer['value'];

/** By name, such as `pauses.missPercent` or `chains.eip155:8453.trials.slots`. */
export const settingsOf = (policy: object = {}): Map<string, Value> =>
  new Map(
    Object.entries(policy).flatMap(([name, value]): [string, Value][] => {
      if (typeof value !== 'object') return value === undefined ? [] : [[name, value]];
      return [...settingsOf(value)].map(([inner, setting]) => [`${name}.${inner}`, setting]);
    }),
  );

const DEFAULTS = settingsOf(DEFAULT_POLICY);

const isForChains = (name: string) => /^(pauses|trials)\./.test(name) || name === 'orders.maxOverdue';

/** The settings of all chains, or those that one chain can have, each with the layer that it comes from. */
export function settingViews(layers: Layers, scope: ScopeKey): SettingAnswer[] {
  const { policy, applied } = applyLayers(layers, scope);
  const ifApplied = (layer: AppliedLayer['name'], override: object | undefined) =>
    settingsOf(
      applied.some(({ name, contradictions }) => name === layer && contradictions.length === 0) ? override : {},
    );
  const chain = chainOf(scope) ?? null;
  const sources = [
    { layer: 'operator', chain, has: ifApplied('chain', layers.operator?.chains?.[scope]) },
    { layer: 'deployment', chain, has: ifApplied('chain', layers.deployment.chains?.[scope]) },
    { layer: 'operator', chain: null, has: ifApplied('operator', layers.operator) },
  ] as const;
  const values = settingsOf(policy);
  const settings = [...SETTING_WORDS].filter(([name]) => !chain || isForChains(name));
  return settings.map(([name, words]) => {
    const value = values.get(name) ?? null;
    const source = sources.find(({ has }) => has.has(name));
    const layer = source?.layer ?? (value === (DEFAULTS.get(name) ?? null) ? 'default' : 'deployment');
    return { name, ...words, value, layer, chain: source?.chain ?? null };
  });
}

/** A reliability report's `limits`, as they apply on a chain or, without one, to the whole solver. */
export const limitsOn = (limits: PolicyWithChains, chain?: string | null): Policy =>
  policyFor({ deployment: limits }, (chain ?? 'solver') as ScopeKey);

/** With its unit, such as `1 hour`, `12%` or `off`. */
export function valueInWords(name: string, value: Value): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (typeof value !== 'number') return value ?? 'unset';
  if (name.endsWith('Seconds')) return durationInWords(value * SECOND);
  return name.endsWith('Percent') ? `${value}%` : String(value);
}

/** Such as `the limit of overdue orders is off and the number of trial slots is 1`. */
export function settingsInWords(settings: Iterable<[string, Value]>): string {
  const clauses = [...settings].map(
    ([name, value]) => `the ${SETTING_WORDS.get(name)?.title ?? name} is ${valueInWords(name, value)}`,
  );
  return new Intl.ListFormat('en-GB').format(clauses);
}

/** A sentence for each chain on which a report's `limits` differ, such as `On Base, the number of trial slots is 1.` */
export function chainLimitsInWords(limits: PolicyWithChains): string[] {
  const general = settingsOf(limits);
  return Object.entries(limits.chains ?? {}).flatMap(([chain, own]) => {
    const differing = [...settingsOf(own)].filter(([name, value]) => value !== general.get(name));
    return differing.length > 0 ? `On ${chainName(chain)}, ${settingsInWords(differing)}.` : [];
  });
}

/** What differs if `next` takes the place of the operator's layer, such as `trials.slots on Base from 3 to 5`. */
export function changesOf(layers: Layers, next: PolicyLayer): string[] {
  const [given, toGive] = [settingsOf(layers.operator), settingsOf(next)];
  const [before, after] = [
    settingsOf(effectivePolicy(layers)),
    settingsOf(effectivePolicy({ ...layers, operator: next })),
  ];
  return [...new Set([...given.keys(), ...toGive.keys()])].flatMap((name) => {
    const [, chain, setting = name] = /^chains\.([^.]+)\.(.+)/.exec(name) ?? [];
    const [from, to] = [before, after].map((values) => values.get(name) ?? values.get(setting) ?? 'unset');
    const what = chain ? `${setting} on ${chainName(chain)}` : setting;
    if (from !== to) return `${what} from ${from} to ${to}`;
    if (given.get(name) === toGive.get(name)) return [];
    return `${what} stays ${to}, ${toGive.has(name) ? 'now' : 'no longer'} set by the operator`;
  });
}

/** Why one of the layers is ignored: everywhere, or else on each chain where it is. */
function misfitsOf(layers: Layers, layer: AppliedLayer['name'], whose: string): string[] {
  const [general = [], ...onChains] = (['solver', ...chainsIn(layers)] as const).map((scope) => {
    const { applied } = applyLayers(layers, scope);
    const index = applied.findIndex(({ name }) => name === layer);
    const { contradictions = [], override } = applied[index] ?? {};
    const fitting = applied.slice(0, index).filter((other) => other.contradictions.length === 0);
    const where = scope === 'solver' ? '' : ` on ${chainName(scope)}`;
    const own = settingsOf(override);
    return contradictions.map((text) => {
      // The layer that gave the contradiction's other setting.
      const isOther = (name: string) => text.includes(name) && !own.has(name);
      const under = fitting.findLast((other) => [...settingsOf(other.override).keys()].some(isOther));
      return `policy.${text}, so ${whose} cannot apply${where} over ${UNDER[under?.name ?? 'deployment']}`;
    });
  });
  return general.length > 0 ? general : onChains.flat();
}

const UNDER = {
  deployment: "the deployment's policy",
  operator: "the operator's policy",
  chain: "that chain's limits",
  solver: "the solver's own limits",
};

export const ignoredOverride = (layers: Layers, solverId: string): string[] =>
  misfitsOf(layers, 'solver', `the own limits of the solver ${solverId}`);

export const ignoredLayers = (layers: Layers): string[] => [
  ...misfitsOf(layers, 'operator', UNDER.operator),
  ...misfitsOf(layers, 'chain', "the chain's limits"),
];
