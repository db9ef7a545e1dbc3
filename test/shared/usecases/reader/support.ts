import { onTestFinished } from 'vitest';
import { orderOpened } from '../../../../shared/client/index.ts';
import { startChain } from '../../../support/chain.ts';
import { DAY, MINUTE, randomHex } from '../../../support/events.ts';
import { startFillwatch } from '../../../support/fillwatch.ts';
import { exclusiveContext, standardOrderOf } from '../../client/support.ts';

/** Reports an order that is exclusive to the solver for a minute. Unfilled, it is a miss after twelve. */
export async function openOrder(
  fillwatch,
  solver,
  outputOf,
  { at = fillwatch.now(), inputSettler, originChainId = 1 } = {},
) {
  const [orderId, output] = [randomHex(32), outputOf({ context: exclusiveContext(solver.address, at + 60) })];
  await fillwatch.report(orderOpened(standardOrderOf([output], { originChainId }), { orderId, at, inputSettler }));
  const read = () => fillwatch.venue('GET', `/orders/${orderId}`);
  return { orderId, output, read, reason: async () => (await read()).reason };
}

export async function chainOf(fillwatch, solver, chainId = 42161, options = {}) {
  const chain = await startChain({ chainId, now: fillwatch.now, ...options });
  onTestFinished(chain.close);
  const settings = { url: chain.url, settlers: [chain.settler], confirmations: 3 };
  return Object.assign(chain, {
    set: (fields) => fillwatch.admin('PUT', `/chains/${chainId}/reader`, { ...settings, ...fields }),
    reader: async () =>
      (await fillwatch.admin('GET', '/readers')).data.find((one) => one.chain === `eip155:${chainId}`),
    async open({ at, inputSettler, ...fields } = {}) {
      const order = await openOrder(fillwatch, solver, (own) => chain.output({ ...own, ...fields }), {
        at,
        inputSettler,
      });
      return { ...order, fill: (where) => chain.fill(order.orderId, order.output, solver.address, where) };
    },
  });
}

/** The service, a solver, and a simulated chain that has no reader yet. */
export async function withChain(options = {}) {
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver();
  fillwatch.context.clock.sleep = async () => {};
  return { fillwatch, acme, chain: await chainOf(fillwatch, acme, 42161, options) };
}

/** The same with a reader that is up to date. */
export async function withReader(options = {}) {
  const started = await withChain(options);
  await started.chain.set();
  await started.fillwatch.wait(120);
  started.chain.calls.length = 0;
  return started;
}

/** Readers on the destination and on Ethereum, where the orders begin. */
export async function withEscrow() {
  const started = await withChain();
  const origin = await chainOf(started.fillwatch, started.acme, 1);
  await Promise.all([started.chain.set(), origin.set()]);
  await started.fillwatch.wait(120);
  for (const { calls } of [started.chain, origin]) calls.length = 0;
  return { ...started, origin, open: () => started.chain.open({ inputSettler: origin.settler }) };
}

export const refusal = (message, code = -32000) => ({ error: { code, message } });
/** A fault of one method alone. */
export const on = (wanted, answer) => (call) => (call.method === wanted ? answer : undefined);
export const callsTo = (chain, wanted) => chain.calls.filter(({ method }) => method === wanted).length;
export const reasonsOf = (orders) => Promise.all(orders.map((order) => order.reason()));

/** Lets a day pass with no run in it, but for its last minutes. */
export async function almostADay(fillwatch, minutesShort) {
  fillwatch.context.clock.at += (DAY - (minutesShort + 3) * MINUTE) * 1000;
  await fillwatch.wait(3 * MINUTE);
}
