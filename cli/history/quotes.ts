import { ownerIn, type Registrations } from './addresses.ts';
import type { Fact } from './load.ts';

/**
 * Works out from a history alone when its venue was known to report a solver's quotes, and says so on its exclusive
 * openings. So marked, they are judged alike by a backtest and by any service, and teach that service nothing.
 */
export function markQuoteRequired(facts: readonly Fact[], registrations: Registrations): void {
  const quoted = new Set<string>();
  for (const fact of facts) {
    const { event } = fact;
    if (event.type !== 'order.opened' || !event.exclusiveFor) continue;
    const owner = ownerIn(fact, registrations);
    if (owner === undefined) continue;
    if (quoted.has(owner)) event.quoteRequired ??= true;
    if (owner !== event.quote?.solverId) continue;
    event.quoteRequired ??= false;
    quoted.add(owner);
  }
}
