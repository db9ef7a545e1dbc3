import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { ConsecutiveBreaker, circuitBreaker, handleAll } from 'cockatiel';
import Opossum from 'opossum';
import { createService } from '../../functions/service.ts';
import { Connection, Gate } from '../../shared/client/index.ts';
import { createKey } from '../../shared/usecases/access/keys.ts';
import { ARBITRUM, repeat } from '../support/events.ts';
import { amount, atMost, exactly, sideBySide } from './figures.ts';
import { clientOf, instanceOn, newTable } from './instance.ts';

const CALLS = 10_000;

/** The client's gate, on a snapshot from a server that has since gone away. */
export async function* client(endpoint) {
  const gate = await gateAmongFifty(endpoint);
  const quotes = repeat(50, (i) => ({
    quoteId: `quote-${i}`,
    solverId: `solver-${i}`,
    amount: `${1_000_000 + i * 7919}000000000000000`,
  }));
  const auctions = [quotes, quotes.map((quote) => ({ ...quote, amount: BigInt(quote.amount) }))].map((list) => ({
    destinationChains: [ARBITRUM],
    quotes: list,
  }));

  let skipped = 0;
  const often = (call) => () => {
    for (let i = 0; i < CALLS; i++) skipped = call(i);
  };
  const [strings, bigints] = await sideBySide(
    21,
    auctions.map((auction) => often(() => gate.select(auction).skipped.length)),
  );
  yield atMost('selection in the client, 50 quotes as strings', (strings * 1000) / CALLS, 20, 'µs');
  yield atMost('selection in the client, 50 quotes as bigints', (bigints * 1000) / CALLS, 20, 'µs');
  yield exactly('quotes that it skips', skipped, 10);

  // Both breakers are closed, wrap a function that does nothing, and have no time-out to set.
  const nothing = () => true;
  const cockatiel = circuitBreaker(handleAll, { halfOpenAfter: 1000, breaker: new ConsecutiveBreaker(5) });
  const opossum = new Opossum(nothing, { timeout: false });
  const awaited = (call) => async () => {
    for (let i = 0; i < CALLS; i++) await call();
  };
  const chains = [ARBITRUM];
  const times = await sideBySide(21, [
    often((i) => gate.skipReason(quotes[i % 50].solverId, chains)),
    awaited(() => cockatiel.execute(nothing)),
    awaited(() => opossum.fire()),
  ]);
  opossum.shutdown();
  const [ours, ...theirs] = times.map((time) => (time * 1e6) / CALLS);
  const rivals = `cockatiel ${amount(theirs[0], 'ns')}, opossum ${amount(theirs[1], 'ns')}`;
  yield atMost("the client's check for one solver", ours, Math.min(...theirs), 'ns', rivals);
}

/** Ten solvers are paused and twenty are streaming makers. */
async function gateAmongFifty(endpoint) {
  const fw = await instanceOn(clientOf(endpoint), await newTable(endpoint));
  fw.context.clock.at = Date.now();
  for (let i = 0; i < 30; i++) {
    const solver = await fw.solver(`solver-${i}`);
    await fw.send(i % 3 === 0 ? solver.missed(3) : solver.stream('connected'));
  }
  const server = serve({
    fetch: createService(fw.context).fetch,
    hostname: '127.0.0.1',
    port: 0,
    overrideGlobalObjects: false,
  });
  await once(server, 'listening');
  const { key } = await createKey(fw.context, { role: 'venue' });
  const gate = new Gate(new Connection({ url: `http://127.0.0.1:${server.address().port}`, key }));
  await gate.refresh();
  server.close().closeAllConnections();
  return gate;
}
