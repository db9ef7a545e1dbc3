import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { chainOf } from '../../shared/usecases/reader/support.ts';
import { ARBITRUM, BASE, DAY, HOUR, iso, MINUTE, RIVAL } from '../../support/events.ts';
import { START } from '../../support/fillwatch.ts';

const [TOKEN, USER, BLOCKED] = ['70', 'cd', 'bb'].map((byte) => `0x${byte.repeat(20)}`);

/** What can become of an order in each kind of spell. Each happens once, and then they are drawn by lot. */
const SPELLS = {
  calm: ['filled', 'early', 'late', 'otherAddress', 'beaten', 'lost', 'withdrawn', 'unquoted', 'call', 'filled'],
  rough: ['filled', 'silent', 'refunded', 'refundedAtOnce', 'late', 'veryLate', 'lost', 'contradicted', 'filled'],
  halt: ['silent', 'refunded', 'veryLate', 'silent'],
  incident: ['lost', 'filled', 'silent', 'refunded'],
  // Nobody fills, and only one solver is at fault. The others' orders must not pass for a blackout.
  unfunded: ['unfunded', 'fundedLate', 'blamed'],
  refunds: ['refundedAtOnce'],
  unpayable: ['blocked', 'unseen', 'filled', 'silent', 'filled'],
};

/** Plays a simulated day through a service, with each fact reported as it happens. Paused solvers go on winning. */
export async function playDay(service, seed) {
  const dice = xoroshiro128plus(Math.imul(seed, 2_654_435_761));
  const between = (least, most) => uniformInt(dice, least, most);
  const pick = (list) => list[between(0, list.length - 1)];
  const solvers = [await service.solver('a'), await service.solver('b'), await service.solver('c')];
  const second = ({ id }) => `0x${id.repeat(40)}`;
  for (const solver of solvers)
    await service.admin('POST', `/solvers/${solver.id}/addresses`, { account: second(solver), chain: 1 });
  const node = await chainOf(service, solvers[0]);
  node.blocked[BLOCKED] = 'revert';

  const steps = [];
  const report = (event, at = event.at) => steps.push({ at, run: () => service.report(event) });
  let count = 0;
  function order(fate, solver, at, chain, isRead) {
    const orderId = `0x${String(++count).padStart(64, '0')}`;
    const isOpenToAll = fate === 'beaten' || (between(0, 1) && !['unquoted', 'otherAddress'].includes(fate));
    const paid = { token: TOKEN, amount: '1', recipient: fate === 'blocked' ? BLOCKED : USER, settler: node.settler };
    const opened = solver.open(chain, {
      orderId,
      at,
      segment: pick(['large', undefined]),
      outputs: [{ chain, hasCall: fate === 'call', ...paid, hash: fate === 'unseen' ? undefined : orderId }],
      ...(isOpenToAll && { exclusiveFor: undefined }),
      ...(isRead && { originChain: chain, inputSettler: node.settler }),
      ...(fate === 'unquoted' && { quote: undefined }),
    });
    report(opened);
    if (isRead && fate !== 'unfunded') node.deposit(orderId, { at: at + (fate === 'fundedLate' ? 80 : 1) });
    const fill = (after, filler = solver.address) =>
      report(solver.fill(opened, { at: at + after, filler }), at + Math.max(0, after));
    const end = (type, after) => report({ type, orderId, at: at + after });
    const endings = {
      filled: () => fill(between(2, 50)),
      early: () => fill(-between(1, 5 * MINUTE)),
      late: () => fill(between(91, 4 * MINUTE)),
      veryLate: () => fill(between(35 * MINUTE, 50 * MINUTE)),
      otherAddress: () => fill(9, second(solver)),
      beaten: () => fill(9, RIVAL),
      lost: () => fill(between(91, 5 * MINUTE), pick([RIVAL, second(solvers.find((other) => other !== solver))])),
      contradicted: () => [fill(100, RIVAL), fill(110)],
      refunded: () => end('order.refunded', between(2 * MINUTE, 20 * MINUTE)),
      refundedAtOnce: () => end('order.refunded', 5),
      withdrawn: () => end('order.withdrawn', between(5, 5 * MINUTE)),
    };
    endings[fate]?.();
  }

  const kinds = Object.keys(SPELLS);
  for (let start = START + MINUTE; kinds.length > 0; start += 3 * HOUR) {
    const [kind] = kinds.splice(between(0, kinds.length - 1), 1);
    const [fates, isRead] = [SPELLS[kind], kind === 'unfunded' || kind === 'unpayable'];
    const chain = isRead ? ARBITRUM : pick([BASE, 'eip155:10']);
    let at = start + 2 * MINUTE;
    order('filled', solvers[0], start, chain, false);
    for (let i = 0; i < 14; i++) {
      const fate = fates[i] ?? pick(fates);
      at += between(5, 2 * MINUTE);
      order(fate, fate === 'blamed' ? solvers[0] : pick(solvers), at, chain, isRead);
    }
    order('filled', solvers[1], at + 3 * MINUTE, chain, false);
    if (kind === 'incident') {
      const incident = { chain, from: iso(start), to: iso(between(start + 6 * MINUTE, at)), note: 'Ours' };
      steps.push({ at: between(start, start + HOUR), run: () => service.admin('POST', '/incidents', incident) });
    }
    if (!isRead) continue;
    steps.push({ at: start - MINUTE, run: () => node.set() });
    steps.push({ at: at + 16 * MINUTE, run: () => service.admin('DELETE', `/chains/${chain}/reader`) });
  }

  for (const { at, run } of steps.sort((a, b) => a.at - b.at)) {
    await service.wait(at - service.now());
    await run();
  }
  await service.wait(START + DAY - service.now());
}
