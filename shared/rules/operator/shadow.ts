/**
 * A stretch of time in which a solver's pauses are enforced, or `shadow` while they are not. Its number is how often
 * shadow mode had been switched when it began: era 0, shadow, era 2, shadow, era 4. A pause binds only in the era that
 * it began in, so one switch releases everybody with one write.
 */
export type Era = number | 'shadow';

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
  return isOn(shadow.deployment) || isOn(own) ? 'shadow' : shadow.deployment + own;
}

export const isEnforced = (began: Era, current: Era): boolean => began !== 'shadow' && began === current;

/**
 * Whether a pause or trial began before enforcement was last turned on. Say a pause begins in shadow mode at 12:00 and
 * shadow mode ends at 12:10. The solver's quotes are not skipped, and a miss at 12:15 may start a real pause.
 */
export const isLeftOver = (began: Era, current: Era): boolean => current !== 'shadow' && began !== current;

export function switchShadow(shadow: ShadowSwitches, solverId: string | undefined, on: boolean): ShadowSwitches {
  const switches = solverId === undefined ? shadow.deployment : switchesOf(shadow, solverId);
  if (isOn(switches) === on) return shadow;
  if (solverId === undefined) return { ...shadow, deployment: switches + 1 };
  const others = shadow.solvers.filter((solver) => solver.solverId !== solverId);
  return { ...shadow, solvers: [...others, { solverId, switches: switches + 1 }] };
}
