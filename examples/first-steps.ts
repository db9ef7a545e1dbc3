import { VenueClient } from 'fillwatch/client';

const { FILLWATCH_URL = '', VENUE_API_KEY = '' } = process.env;
const fillwatch = new VenueClient({ url: FILLWATCH_URL, key: VENUE_API_KEY });
await fillwatch.gate.start();

const { winner } = fillwatch.gate.select({
  destinationChains: [42161],
  quotes: [
    { quoteId: 'q1', solverId: 'first', amount: 990n },
    { quoteId: 'q2', solverId: 'second', amount: '995' },
  ],
});
const { status } = await fillwatch.reporter.report({ type: 'order.refunded', orderId: 'demo', at: new Date() });
console.log(winner, status); // q2 recorded

await fillwatch.close();
