import { chainName } from '../contract/chain-names.ts';
import { type AppliedLayer, applyLayers, chainsIn, type Layers } from '../rules/policy.ts';

/** Why one of the layers is ignored: everywhere, or else on each chain where it is. */
function misfitsOf(layers: Layers, layer: AppliedLayer['name'], whose: string): string[] {
  const [general = [], ...onChains] = (['solver', ...chainsIn(layers)] as const).map((scope) => {
    const { applied } = applyLayers(layers, scope);
    const index = applied.findIndex(({ name }) => name === layer);
    const { contradictions = [] } = applied[index] ?? {};
    const under = applied.slice(0, index).findLast((other) => other.contradictions.length === 0);
    const where = scope === 'solver' ? '' : ` on ${chainName(scope)}`;
    return contradictions.map(
      (text) => `policy.${text}, so ${whose} cannot apply${where} over ${UNDER[under?.name ?? 'deployment']}`,
    );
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
