import { expect, test } from 'vitest';
import { damage } from '../../../support/damage.ts';
import { ARBITRUM, MINUTE } from '../../../support/events.ts';
import { startFillwatch } from '../../../support/fillwatch.ts';
import { upgradeAgain } from './support.ts';

test('orders that were overdue before the upgrade are witnesses, so an upgrade during a halt pauses nobody', async () => {
  const fw = await startFillwatch();
  const orders = [(await fw.solver('a')).open(), (await fw.solver('b')).open()];
  await fw.report(orders);
  await fw.wait(5 * MINUTE);
  const asStoredBefore = { v: 1, data: { chain: ARBITRUM, suspects: [], gaps: [], haltsAt: [] } };
  await damage(fw.context, { pk: `pulse#${ARBITRUM}`, sk: '-' }, (item) => Object.assign(item, asStoredBefore));
  await upgradeAgain(fw.context);
  await fw.wait(7 * MINUTE);
  const read = ({ orderId }) => fw.venue('GET', `/orders/${orderId}`);
  expect(await Promise.all(orders.map(read))).toMatchObject([{ reason: 'excused' }, { reason: 'excused' }]);
});
