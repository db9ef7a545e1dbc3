import type { Chain } from '../rules/ids.ts';
import type { Blackout } from '../rules/unfilled/blackout.ts';
import { blackoutNowOn } from '../rules/unfilled/pulse.ts';
import { pulseChainOf } from '../store/kinds/pulses.ts';
import { ANNOUNCEMENT_PREFIX, announcements, RESTRICTIONS } from '../store/kinds/restrictions.ts';
import { QUEUES } from '../store/queues.ts';
import { getRange, inIndex, scan, within } from '../store/read.ts';
import type { Context } from './context.ts';
import { withLedger } from './ledger/ledger.ts';

const MOST_BLACKOUTS = 200;

/** The blackouts that these chains are in, announced or not, as the rules see them. One round trip. */
export const readBlackouts = (context: Context, chains: readonly Chain[]): Promise<Blackout[]> =>
  withLedger(context, (ledger) => chains.flatMap((chain) => blackoutNowOn(ledger, chain) ?? []));

/**
 * The same for every chain. A pulse is due for review for as long as its blackout lasts. That index may lag, so the
 * announcements, which cannot, are read too.
 */
export async function listBlackouts(context: Context): Promise<Blackout[]> {
  const [announced, due] = await Promise.all([
    getRange(context, announcements, within(RESTRICTIONS, ANNOUNCEMENT_PREFIX)),
    scan(context, inIndex('sparse', QUEUES.blackouts), MOST_BLACKOUTS),
  ]);
  return readBlackouts(context, [...new Set([...announced.map(({ chain }) => chain), ...due.map(pulseChainOf)])]);
}
