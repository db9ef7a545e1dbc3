import type { ShadowAnswer } from '../../shared/contract/admin.ts';
import { readChain } from '../../shared/contract/chain.ts';
import type { SwapAnswer } from '../../shared/contract/maker-answers.ts';
import type { OrderAnswer } from '../../shared/contract/order-answers.ts';
import type { PauseAnswer } from '../../shared/contract/pause-answers.ts';
import type { ReliabilityAnswer } from '../../shared/contract/reliability-answers.ts';
import { readSegment } from '../../shared/contract/segment.ts';
import { type Chain, narrowScopes, type ScopeKey, scopeKeyFrom } from '../../shared/rules/ids.ts';
import { SECOND } from '../../shared/rules/time.ts';
import { standingInWords } from '../../shared/views/standing.ts';
import { scopeName } from '../../shared/views/words.ts';
import { orderLines, swapLines } from '../remote/explain.ts';
import { admin, connect, type Noted, path, type Remote } from '../remote/service.ts';
import { pauseLines } from '../remote/standing.ts';
import { duration } from '../terminal/options.ts';
import { show } from '../terminal/output.ts';
import { fields } from '../terminal/tables.ts';

interface InScope extends Noted {
  chain?: string;
  segment?: string;
}

/** An override changes one scope, and another may still hold the solver back. So this says how it stands now. */
async function showStanding(options: Remote, solverId: string | null, places: readonly ScopeKey[]): Promise<void> {
  if (options.json || solverId === null) return;
  const route = path`/api/v1/solvers/${solverId}/reliability`;
  const report = await connect(options, 'operator').call<ReliabilityAnswer>('GET', route);
  show(options, report, () => ['', ...standingInWords(report, places)]);
}

async function changePause(options: Remote, solverId: string, route: string, body: object): Promise<void> {
  const pause = await admin<PauseAnswer>(options, 'POST', path`/solvers/${solverId}/pauses` + route, { body });
  show(options, pause, pauseLines);
  await showStanding(options, solverId, [scopeKeyFrom(pause)]);
}

export function pause(solverId: string, options: InScope & { for: string; maker?: boolean }): Promise<void> {
  const { chain, segment, maker, note } = options;
  return changePause(options, solverId, '', {
    chain,
    segment,
    maker,
    seconds: duration('--for', options.for) / SECOND,
    note,
  });
}

export const stopPause = (how: 'end' | 'void', solverId: string, pauseId: string, options: Noted): Promise<void> =>
  changePause(options, solverId, path`/${pauseId}/${how}`, { note: options.note });

export async function passTrial(solverId: string, options: InScope): Promise<void> {
  const { chain, segment, note } = options;
  await admin(options, 'POST', path`/solvers/${solverId}/trial/pass`, { body: { chain, segment, note } });
  const place = scopeKeyFrom({ chain: chain && readChain(chain), segment: segment && readSegment(segment) });
  show(options, { passed: solverId, chain: chain ?? null, segment: segment ?? null }, () => [
    `${solverId} has passed its trial on ${scopeName(place)}.`,
  ]);
  await showStanding(options, solverId, [place]);
}

export async function excuseOrder(orderId: string, options: Noted): Promise<void> {
  const order = await admin<OrderAnswer>(options, 'POST', '/excused-orders', { body: { orderId, note: options.note } });
  show(options, order, orderLines);
  await showStanding(options, order.solverId, narrowScopes(order.chains as Chain[], order.segment));
}

export async function excuseSwap(swapId: string, options: Noted): Promise<void> {
  const swap = await admin<SwapAnswer>(options, 'POST', '/excused-swaps', { body: { swapId, note: options.note } });
  show(options, swap, swapLines);
  await showStanding(options, swap.solverId, ['maker']);
}

const shadowLines = ({ enabled, solvers }: ShadowAnswer) =>
  fields({
    'Shadow mode': enabled ? 'on for everybody: pauses are recorded and not enforced' : 'off for the deployment',
    'On for': solvers.length > 0 ? solvers.join(', ') : null,
  });

export async function showShadow(options: Remote): Promise<void> {
  show(options, await admin<ShadowAnswer>(options, 'GET', '/shadow'), shadowLines);
}

export async function setShadow(enabled: boolean, solverId: string | undefined, options: Noted): Promise<void> {
  const body = { enabled, solverId, note: options.note };
  show(options, await admin<ShadowAnswer>(options, 'PUT', '/shadow', { body }), shadowLines);
}
