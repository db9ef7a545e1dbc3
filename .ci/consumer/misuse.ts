import { Fillwatch } from 'fillwatch/cdk';
import type { VenueClient } from 'fillwatch/client';

// Never run. Types that failed to resolve would be `any`, and would let each of these through.
export async function misuse(venue: VenueClient, scope: ConstructorParameters<typeof Fillwatch>[0]) {
  // @ts-expect-error A fill has a filler.
  venue.reporter.report({ type: 'output.filled', orderId: 'a', at: 0 });
  // @ts-expect-error A quote has an amount.
  venue.gate.select({ destinationChains: [1], quotes: [{ quoteId: 'q', solverId: 'a' }] });
  // @ts-expect-error An outcome is text.
  (await venue.order('a')).outcome.toFixed();
  // @ts-expect-error The policy has no such setting.
  new Fillwatch(scope, 'Fillwatch', { sender: 'alerts@example.com', policy: { breaker: { on: true } } });
}
