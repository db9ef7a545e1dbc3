import assert from 'node:assert/strict';
import { VenueClient } from 'fillwatch/client';

// Three refunded orders pause a solver, and the next quote goes to its rival.
const { FILLWATCH_URL = '', VENUE_API_KEY = '' } = process.env;
const venue = new VenueClient({ url: FILLWATCH_URL, key: VENUE_API_KEY });
const [at, later] = [new Date(), new Date(Date.now() + 60_000)];
const quote = { solverId: 'absent', issuedAt: at, expiresAt: later, inputAmount: 1n };
const terms = { originChain: 1, outputs: [{ chain: 10 }], fillDeadline: later, inputAmount: 1n, quote };
for (const orderId of ['a', 'b', 'c']) {
  venue.reporter.report({ type: 'order.opened', orderId, at, ...terms });
  venue.reporter.report({ type: 'order.refunded', orderId, at });
}
await venue.reporter.flush();
await venue.gate.start();

const quotes = [
  { quoteId: 'best', solverId: 'absent', amount: 2n },
  { quoteId: 'next', solverId: 'rival', amount: 1n },
];
assert.deepEqual(venue.gate.select({ destinationChains: [10], quotes }), {
  winner: 'next',
  blackouts: [],
  skipped: [{ quoteId: 'best', reason: 'paused' }],
});
await venue.close();
console.log('A solver was paused, and skipped');
