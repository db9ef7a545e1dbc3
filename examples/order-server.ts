import { randomUUID } from 'node:crypto';
import {
  FillwatchError,
  type FillwatchEvent,
  type OutputFilled,
  orderOpened,
  outputsFilled,
  type StandardOrder,
  type VenueClient,
} from 'fillwatch/client';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';

interface Quote {
  quoteId: string;
  solverId: string;
  inputAmount: string;
  issuedAt: Date;
  expiresAt: Date;
}

interface Block {
  chain: number;
  timestamp: number;
  opened?: { orderId: string; order: StandardOrder; quoteId?: string; txHash?: string }[];
  filled?: (OutputFilled & { txHash?: string })[];
  refunded?: { orderId: string; txHash?: string }[];
}

/** The maps stand for the venue's database, and `/blocks` for its indexer. */
export function orderServer(fillwatch: VenueClient): Hono {
  const feesBps = new Map<string, bigint>();
  const quotes = new Map<string, Quote>();
  const orders = new Map<string, StandardOrder>();
  const app = new Hono();

  // A solver sets its price, with the key that Fillwatch gave it.
  app.put('/fee/:bps{[0-9]{1,3}}', async (c) => {
    const solverId = await fillwatch.verifyKey(c.req.header('x-api-key') ?? '');
    if (!solverId) return c.json({ message: 'Unknown key' }, 401);
    feesBps.set(solverId, BigInt(c.req.param('bps')));
    return c.json({ solverId });
  });

  // A user asks for a quote. This path makes no call to Fillwatch.
  app.post('/quotes/:chain/:inputAmount{[0-9]{1,60}}', (c) => {
    const { chain, inputAmount } = c.req.param();
    const bids = [...feesBps].map(([solverId, bps]) => ({
      quoteId: randomUUID(),
      solverId,
      amount: (BigInt(inputAmount) * (10_000n - bps)) / 10_000n,
    }));
    const { winner } = fillwatch.gate.select({ destinationChains: [chain], quotes: bids });
    const best = bids.find((bid) => bid.quoteId === winner);
    if (!best) return c.json({ message: 'No solver is available' }, 404);

    const { quoteId, solverId, amount } = best;
    const now = fillwatch.gate.now();
    quotes.set(quoteId, { quoteId, solverId, inputAmount, issuedAt: new Date(now), expiresAt: new Date(now + 60_000) });
    return c.json({ quoteId, solverId, outputAmount: String(amount) });
  });

  // The indexer hands over each block, and sends it again unless it gets a 200.
  app.post('/blocks', async (c) => {
    const { chain, timestamp: at, opened = [], filled = [], refunded = [] } = await c.req.json<Block>();
    const events: FillwatchEvent[] = [];
    for (const { orderId, order, quoteId = '', txHash } of opened) {
      try {
        events.push(orderOpened(order, { orderId, at, txHash, quote: quotes.get(quoteId) }));
        orders.set(orderId, order);
      } catch (error) {
        // Anyone can open an order that no settler can read. It must not stop the indexer.
        console.warn(`Order ${orderId} is not reported: ${error}`);
      }
    }
    for (const log of filled) {
      const order = orders.get(log.orderId);
      if (order) events.push(...outputsFilled(order, log, log.txHash));
    }
    for (const { orderId, txHash } of refunded) events.push({ type: 'order.refunded', orderId, at, txHash });

    await store(events);
    // Only once its fills are stored has the chain been read this far.
    await store([{ type: 'chain.indexed', chain, at }]);
    return c.json({ reported: events.length });
  });

  async function store(events: FillwatchEvent[]): Promise<void> {
    const receipts = await Promise.all(events.map((event) => fillwatch.reporter.report(event)));
    const dropped = receipts.find((receipt) => receipt.status === 'dropped');
    if (dropped) throw new HTTPException(dropped.cause === 'malformed' ? 400 : 503, { message: dropped.message });
  }

  return app.onError((error, c) => {
    if (error instanceof HTTPException) return error.getResponse();
    return c.json({ message: error.message }, error instanceof FillwatchError && error.status === 400 ? 400 : 500);
  });
}
