import assert from 'node:assert/strict';
import { scopeKeyFrom } from '../../../shared/rules/ids.ts';
import { MINUTE } from '../../../shared/rules/time.ts';
import { VENUE } from '../../../shared/store/kinds/notices.ts';
import { putAccount } from '../../../shared/usecases/accounts/accounts.ts';
import { addAddress } from '../../../shared/usecases/accounts/addresses.ts';
import { setWebhook } from '../../../shared/usecases/accounts/webhooks.ts';
import { forgetChainProgress } from '../../../shared/usecases/chains/progress.ts';
import { declareIncident, endIncident, removeIncident } from '../../../shared/usecases/incidents/incidents.ts';
import {
  endPauseByHand,
  excuseOrder,
  excuseSwap,
  passTrialByHand,
  pauseByHand,
  voidPauseByHand,
} from '../../../shared/usecases/overrides.ts';
import { setPolicy } from '../../../shared/usecases/policy.ts';
import { setShadow } from '../../../shared/usecases/shadow.ts';
import { upgradeTable } from '../../../shared/usecases/upgrade/upgrade.ts';
import { CHAINS, layerOf, SEGMENTS, SOLVERS, VENUE_WEBHOOK } from './market.ts';
import { BURST } from './traffic.ts';

export const OPERATOR = { key: { id: 'simulation' }, note: 'simulated' };

export async function enrolSolvers(world) {
  const { refusal } = await world.invoke('enrol', async (context) => {
    // As a deployment's first sweep does, long before its first order.
    await upgradeTable(context);
    await setWebhook(context, VENUE, VENUE_WEBHOOK);
    for (const { solverId, address, otherAddress, email, webhook } of SOLVERS) {
      const policy = solverId === world.deniedExcuses ? { orders: { holdInBlackouts: false } } : undefined;
      await putAccount(context, solverId, { email, emailConfirmed: true, policy }, OPERATOR);
      await setWebhook(context, solverId, webhook);
      for (const account of [address, otherAddress])
        await addAddress(context, solverId, { account, chain: CHAINS[0] }, OPERATOR);
    }
  });
  assert.ifError(refusal);
}

/** What an operator might do just now, each aimed at something recent. Many are rightly refused. */
function actionsOf({ scheduler: { now }, records }, { pick, between }) {
  const recent = (map) => pick([...map.values()].slice(-4));
  const [pause, order, swap, incident] = [records.pauses, records.orders, records.swaps, records.incidents].map(recent);
  const ref = pause && { solverId: pause.solverId, pauseId: pause.id };
  const { solverId } = pick(SOLVERS);
  const chain = pick([undefined, ...CHAINS]);
  const where = pick([{ chain }, { chain }, { segment: pick(SEGMENTS) }]);
  const from = now - between(0, 3 * MINUTE);
  const span = { from, to: pick([from + MINUTE, from + 2 * MINUTE, now + BURST]), note: OPERATOR.note };
  return {
    'incident declared': (context) =>
      declareIncident(context, { ...span, chain, solverId: pick([undefined, solverId]) }, OPERATOR),
    'incident ended': incident && ((context) => endIncident(context, incident.id, undefined, OPERATOR)),
    'incident removed': incident && ((context) => removeIncident(context, incident.id, OPERATOR)),
    'paused by hand': (context) => pauseByHand(context, { solverId, ...where, seconds: between(10, 150) }, OPERATOR),
    'pause ended by hand': ref && ((context) => endPauseByHand(context, ref, OPERATOR)),
    'pause voided by hand': ref && ((context) => voidPauseByHand(context, ref, OPERATOR)),
    'trial passed by hand': (context) => passTrialByHand(context, solverId, scopeKeyFrom(where), OPERATOR),
    'order excused by hand': order && ((context) => excuseOrder(context, order.orderId, OPERATOR)),
    'swap excused by hand': swap && ((context) => excuseSwap(context, swap.swapId, OPERATOR)),
    'indexer forgotten': (context) => forgetChainProgress(context, pick(CHAINS), OPERATOR),
  };
}

async function act(world, name, action) {
  const answer = await world.invoke('operator', action);
  if ('value' in answer) world.note(name);
}

/** An operator's requests are sent once: after a fault each may or may not have been stored. */
export function planOperator(world, start) {
  const { plot: chance, scheduler } = world;
  const sometime = () => start + chance.between(0, BURST + MINUTE);
  for (let left = chance.between(0, 5); left > 0; left--) {
    const whim = chance.fork();
    scheduler.at(sometime(), () =>
      act(world, ...whim.pick(Object.entries(actionsOf(world, whim)).filter(([, action]) => action))),
    );
  }
  for (let left = chance.pick([0, 0, 1, 2]); left > 0; left--) {
    const layer = layerOf(chance);
    scheduler.at(sometime(), () => act(world, 'policy changed', (context) => setPolicy(context, layer, OPERATOR)));
  }
  if (!chance.odds(0.15)) return;
  const solverId = chance.pick([undefined, SOLVERS[0].solverId]);
  const turn = (enabled) =>
    act(world, 'shadow mode switched', (context) => setShadow(context, { enabled, solverId }, OPERATOR));
  const onAt = sometime();
  scheduler.at(onAt, () => turn(true));
  scheduler.at(onAt + chance.between(1, 2 * MINUTE), () => turn(false));
}
