import type { ShadowAnswer } from '../../shared/contract/admin.ts';
import type { SwapAnswer } from '../../shared/contract/maker-answers.ts';
import type { OrderAnswer } from '../../shared/contract/order-answers.ts';
import type { PauseAnswer } from '../../shared/contract/pause-answers.ts';
import { SECOND } from '../../shared/rules/time.ts';
import { orderLines, swapLines } from '../remote/explain.ts';
import { admin, type Noted, path, type Remote } from '../remote/service.ts';
import { pauseLines } from '../remote/standing.ts';
import { duration } from '../terminal/options.ts';
import { show } from '../terminal/output.ts';
import { fields } from '../terminal/tables.ts';

interface OnChain extends Noted {
  chain?: string;
}

export async function pause(solverId: string, options: OnChain & { for: string; maker?: boolean }): Promise<void> {
  const { chain, maker, note } = options;
  const body = { chain, maker, seconds: duration('--for', options.for) / SECOND, note };
  show(options, await admin<PauseAnswer>(options, 'POST', path`/solvers/${solverId}/pauses`, { body }), pauseLines);
}

export async function stopPause(how: 'end' | 'void', solverId: string, pauseId: string, options: Noted): Promise<void> {
  const route = path`/solvers/${solverId}/pauses/${pauseId}/${how}`;
  show(options, await admin<PauseAnswer>(options, 'POST', route, { body: { note: options.note } }), pauseLines);
}

export async function passTrial(solverId: string, options: OnChain): Promise<void> {
  const { chain, note } = options;
  await admin(options, 'POST', path`/solvers/${solverId}/trial/pass`, { body: { chain, note } });
  show(options, { passed: solverId, chain: chain ?? null }, () => [
    `${solverId} has passed its trial${chain === undefined ? '' : ` on chain ${chain}`}.`,
  ]);
}

export async function excuseOrder(orderId: string, options: Noted): Promise<void> {
  const body = { orderId, note: options.note };
  show(options, await admin<OrderAnswer>(options, 'POST', '/excused-orders', { body }), orderLines);
}

export async function excuseSwap(swapId: string, options: Noted): Promise<void> {
  const body = { swapId, note: options.note };
  show(options, await admin<SwapAnswer>(options, 'POST', '/excused-swaps', { body }), swapLines);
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
