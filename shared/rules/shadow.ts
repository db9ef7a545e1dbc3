/**
 * A stretch of enforcement, numbered by how often shadow mode had been switched for the solver when it began.
 * `undefined` stands for shadow mode. A pause remembers its era, so one switch releases everybody without touching them.
 */
export type Era = number | undefined;

/** How often shadow mode was switched, for the deployment and for single solvers. An odd count means it is on. */
export interface ShadowSwitches {
  deployment: number;
  solvers: readonly { solverId: string; switches: number }[];
}

export const NEVER_SWITCHED: ShadowSwitches = { deployment: 0, solvers: [] };

export const isOn = (switches: number): boolean => switches % 2 === 1;

const switchesOf = (shadow: ShadowSwitches, solverId: string) =>
  shadow.solvers.find((solver) => solver.solverId === solverId)?.switches ?? 0;

export function eraOf(shadow: ShadowSwitches, solverId: string): Era {
  const own = switchesOf(shadow, solverId);
  return isOn(shadow.deployment) || isOn(own) ? undefined : shadow.deployment + own;
}

export const isEnforced = (began: Era, current: Era): boolean => began !== undefined && began === current;

/** Whether something began before enforcement was last turned on. It binds nobody, and it shields nobody either. */
export const isLeftOver = (began: Era, current: Era): boolean => current !== undefined && began !== current;

export function switchShadow(shadow: ShadowSwitches, solverId: string | undefined, on: boolean): ShadowSwitches {
  const switches = solverId === undefined ? shadow.deployment : switchesOf(shadow, solverId);
  if (isOn(switches) === on) return shadow;
  if (solverId === undefined) return { ...shadow, deployment: switches + 1 };
  const others = shadow.solvers.filter((solver) => solver.solverId !== solverId);
  return { ...shadow, solvers: [...others, { solverId, switches: switches + 1 }] };
}
