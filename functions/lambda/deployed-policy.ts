import { deploymentPolicy, policyLayer } from '../../shared/contract/policy.ts';
import type { PolicyWithChains } from '../../shared/rules/policy.ts';
import type { Context } from '../../shared/usecases/context.ts';

type Section = Record<PropertyKey, unknown>;

/**
 * Reads the policy from a function's variable. CloudFormation changes that before the code, so in an upgrade it may
 * have settings of the next release, which are left out. A mistyped name never gets here: synthesis has refused it.
 */
export function deployedPolicy(variable: string, log: Pick<Context['log'], 'warn'>): PolicyWithChains {
  const given: Section = JSON.parse(variable);
  for (const issue of policyLayer.safeParse(given).error?.issues ?? []) {
    if (issue.code !== 'unrecognized_keys') continue;
    const section = issue.path.reduce<Section>((outer, name) => outer[name] as Section, given);
    for (const name of issue.keys) delete section[name];
    const settings = issue.keys.map((name) => [...issue.path, name].join('.'));
    log.warn('This release does not know some settings of the policy, and ignores them', { settings });
  }
  return deploymentPolicy(given);
}
