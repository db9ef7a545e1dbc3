import { serve } from '@hono/node-server';
import { VenueClient } from 'fillwatch/client';
import { orderServer } from './order-server.ts';

const { FILLWATCH_URL = 'http://127.0.0.1:8080', VENUE_API_KEY = '', PORT = '3000', ESCROWS = '{}' } = process.env;

const fillwatch = new VenueClient({ url: FILLWATCH_URL, key: VENUE_API_KEY });
await fillwatch.gate.start();

// A real venue asks its solvers for their prices.
const feesBps = new Map(Object.entries({ acme: 10n, other: 30n }));
const app = orderServer(fillwatch, feesBps, new Map(Object.entries<string>(JSON.parse(ESCROWS))));
const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: Number(PORT) }, ({ port }) =>
  console.log(`The order server is at http://127.0.0.1:${port}`),
);

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => {
    server.close();
    void fillwatch.close();
  });
}
