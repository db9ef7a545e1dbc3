import { expect, test } from 'vitest';
import { damage } from '../../support/damage.ts';
import { ARBITRUM } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { operatorOf } from '../command.ts';

test('mend takes the key that the log names, and says what it did', async () => {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  await fw.report(acme.open(ARBITRUM, { orderId: 'a b' }));
  await damage(fw.context, { pk: 'order#a b', sk: '-' });
  expect((await acme.get('/orders')).damaged).toEqual(['order#a b / -']);

  const [{ pk, sk }] = fw.logs;
  const said = await operatorOf(fw).ok('mend', pk, sk, '--note', 'The alarm rang');
  expect(said).toMatch(/^order#a b \/ - was rebuilt\. Its facts are lost/);
  expect(await acme.get('/orders')).toEqual({ data: [], nextCursor: null });
});
