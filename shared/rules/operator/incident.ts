import type { Chain } from '../ids.ts';
import { FOREVER } from '../time.ts';

/** A span of time in which misses are nobody's fault: for a chain, a solver, both or everything. */
export interface Incident {
  id: string;
  chain?: Chain;
  solverId?: string;
  from: number;
  /** Absent while it lasts. */
  to?: number;
}

/** An order from its opening to its window's end, or a swap from its offer to its deadline. A swap has no chains. */
export interface Exposure {
  solverId: string;
  chains: readonly Chain[];
  from: number;
  to: number;
}

export const excuses = (incident: Omit<Incident, 'id'>, exposure: Exposure): boolean =>
  (incident.solverId === undefined || incident.solverId === exposure.solverId) &&
  (incident.chain === undefined || exposure.chains.includes(incident.chain)) &&
  exposure.to >= incident.from &&
  exposure.from <= (incident.to ?? exposure.from);

/** An incident or a blackout as it stands at `now`. It has no `to` until it has ended. */
export const spanAt = ({ chain, from, to = FOREVER }: Omit<Incident, 'id'>, now: number) => ({
  chain,
  from,
  to: to <= now ? to : undefined,
});
