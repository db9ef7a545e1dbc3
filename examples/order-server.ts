import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { FillwatchError, type Opening, orderOpened, type StandardOrder, type VenueClient } from 'fillwatch/client';
import { Hono } from 'hono';

/**
 * `feesBps` stands for the solvers' prices, and `quoted` for a database. Each chain has a reader, so fills need no code
 * here. `escrows` names, by chain id, the input settler that users deposit with: an order that they fund late, or never,
 * is then no miss. Leave a chain out only if its orders are gasless or use The Compact.
 */
export function orderServer(
  { gate, reporter }: VenueClient,
  feesBps: Map<string, bigint>,
  escrows: Map<string, string>,
): Hono {
  const quoted = new Map<string, { order: StandardOrder; quote: Opening['quote'] }>();
  const app = new Hono();

  // A user sends a draft order, and gets it back with the best price. This path makes no call to Fillwatch.
  app.post('/quotes', async (c) => {
    const draft = await c.req.json<StandardOrder>();
    const [input, output] = [draft.inputs?.[0], draft.outputs?.[0]];
    if (!input || !output) return c.json({ message: 'An order needs an input and an output' }, 400);
    const inputAmount = String(input[1]);
    const bids = [...feesBps].map(([solverId, bps]) => {
      return { quoteId: randomUUID(), solverId, amount: String((BigInt(inputAmount) * (10_000n - bps)) / 10_000n) };
    });
    const { winner } = gate.select({ destinationChains: [output.chainId], quotes: bids });
    const best = bids.find((bid) => bid.quoteId === winner);
    if (!best) return c.json({ message: 'No solver is available' }, 404);

    const { quoteId, solverId, amount } = best;
    const order = { ...draft, inputs: [input], outputs: [{ ...output, amount }] };
    const valid = { issuedAt: new Date(gate.now()), expiresAt: new Date(gate.now() + 60_000) };
    const outputs = [{ chain: output.chainId, token: output.token, amount }];
    quoted.set(quoteId, { order, quote: { quoteId, solverId, inputAmount, outputs, ...valid } });
    return c.json({ quoteId, solverId, order });
  });

  // The user submits it. A solver answers only for the order that it quoted, and only once.
  app.post('/orders', async (c) => {
    const { quoteId, orderId, order } = await c.req.json();
    const known = quoted.get(quoteId);
    if (!known || !isDeepStrictEqual(order, known.order)) return c.json({ message: 'Not the order quoted' }, 400);
    // A real venue works out the id itself, and checks the user's signature.
    const inputSettler = escrows.get(String(order.originChainId));
    void reporter.report(orderOpened(order, { orderId, at: new Date(gate.now()), quote: known.quote, inputSettler }));
    quoted.delete(quoteId);
    return c.json({ orderId }, 202);
  });

  return app.onError((error, c) => {
    const isBadInput = error instanceof SyntaxError || (error instanceof FillwatchError && error.status === 400);
    return c.json({ message: error.message }, isBadInput ? 400 : 500);
  });
}
