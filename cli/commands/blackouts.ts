import type { BlackoutAnswer } from '../../shared/contract/blackouts.ts';
import { chainName } from '../../shared/contract/chain-names.ts';
import type { List } from '../../shared/contract/lists.ts';
import { grouped, plural } from '../../shared/views/words.ts';
import { admin, itemsOf, type Noted, path, type Remote } from '../remote/service.ts';
import { show } from '../terminal/output.ts';
import { fields, when } from '../terminal/tables.ts';

function blackoutLines({ chain, since, explanation, solvers, solverCount }: BlackoutAnswer): string[] {
  const named = solvers.map(
    ({ solverId, heldOrders, givesWay }) => `${solverId} (${grouped(heldOrders)} held${givesWay ? ', gives way' : ''})`,
  );
  const more = solverCount > solvers.length ? ` and ${grouped(solverCount - solvers.length)} more` : '';
  return fields({
    Chain: `${chainName(chain)} (${chain})`,
    'Holding since': when(since),
    Why: explanation,
    Solvers: named.join(', ') + more,
  });
}

export async function listBlackouts(options: Remote): Promise<void> {
  const blackouts = itemsOf(await admin<List<BlackoutAnswer>>(options, 'GET', '/blackouts'));
  show(options, blackouts, () =>
    blackouts.length === 0
      ? ['No chain is holding orders.']
      : blackouts.flatMap((one) => ['', ...blackoutLines(one)]).slice(1),
  );
}

export async function releaseBlackout(chain: string, options: Noted): Promise<void> {
  const body = { note: options.note };
  const released = await admin<{ heldOrders: number }>(options, 'POST', path`/blackouts/${chain}/release`, { body });
  show(options, released, ({ heldOrders }) => [
    `Released ${plural(heldOrders, 'order')}. At the next sweep those still unfilled become misses, unless an incident excuses them.`,
  ]);
}
