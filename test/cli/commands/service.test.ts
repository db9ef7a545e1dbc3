import { describe, expect, it } from 'vitest';
import { ARBITRUM, BASE, HOUR, iso, MINUTE, RIVAL, randomHex } from '../../support/events.ts';
import { START, startFillwatch } from '../../support/fillwatch.ts';
import { operatorOf, scratch, shell } from '../command.ts';

async function market(options?) {
  const service = await startFillwatch(options);
  return { service, acme: await service.solver(), cli: operatorOf(service) };
}

describe('looking', () => {
  it('shows who is paused where, and why', async () => {
    const { service, acme, cli } = await market();
    await service.report(acme.filled(60, BASE), acme.missed(3));
    expect(await cli.ok('solvers')).toMatch(/acme +- +active +63 +60 \(95.2%\) +3 +9 +Arbitrum: paused/);
    const status = await cli.ok('status', 'acme');
    expect(status).toMatch(/Arbitrum +3 +0 \(0%\) +3 +- +3 +paused until .* 01:00:00 UTC/);
    expect(status).toContain('Missed 3 of 3 orders; the limit was 2 misses.');
    expect(await cli.ok('pauses', 'acme')).toContain((await acme.pauses())[0].id);
    expect(await cli.json('status', 'acme')).toEqual(await acme.reliability());
  });

  it('explains an order and a swap, whatever their ids', async () => {
    const { service, acme, cli } = await market();
    const order = acme.open(ARBITRUM, { orderId: 'a/b?c#d é', at: START - 100 });
    const swap = acme.offer({ at: START - 100 });
    await service.report(
      order,
      acme.fill(order, { at: START, filler: RIVAL }),
      swap,
      acme.answer(swap, 'submitted', 12),
    );
    expect(await cli.ok('order', order.orderId)).toMatch(
      /missed \(filled_by_other\).*Ethereum to Arbitrum.*60 s +window ends.*100 s +output 0 filled by 0xe7\w+ \(someone else\)/s,
    );
    expect(await cli.ok('swap', swap.swapId)).toMatch(/late_response.*10 s +last-look deadline.*12 s +submitted/s);
    expect(await cli.ok('swaps', 'acme', '--outcome', 'unfilled')).toContain(swap.swapId);
  });

  it('filters and pages a list, and says when there is more', async () => {
    const { service, acme, cli } = await market();
    await service.report(acme.filled(210), acme.missed(1, BASE));
    const { stdout, stderr } = await cli.run('orders', 'acme', '--limit', '205', '--json');
    expect([JSON.parse(stdout).length, stderr]).toEqual([205, expect.stringContaining('--limit all')]);
    expect(await cli.json('orders', 'acme', '--limit', 'all', '--chain', '42161')).toHaveLength(210);
    expect(await cli.ok('orders', 'acme', '--outcome', 'missed')).toMatch(/^ORDER.*\n0x.* Base +missed +refunded\n$/);
  });

  it("lets a solver see its own with its own key, and nobody else's", async () => {
    const { service, acme } = await market();
    const [own, foreign] = [acme.open(), (await service.solver('other')).open()];
    await service.report(own, foreign);
    const solver = shell({ FILLWATCH_URL: service.url, SOLVER_API_KEY: acme.key });
    expect(await solver.json('status')).toMatchObject({ solverId: 'acme' });
    expect(await solver.json('order', own.orderId)).toMatchObject({ outcome: 'pending' });
    expect(await solver.refused('order', foreign.orderId)).toContain('no such order');
  });

  it("prints other people's text as text", async () => {
    const { service, acme, cli } = await market();
    const detail = '\x1b]0;title\x07\x9b2J\r\nforged\u202e';
    const swap = acme.offer();
    await service.report(swap, acme.answer(swap, 'failed', 0, { detail }));
    const [plain, json] = [await cli.ok('swap', swap.swapId), await cli.ok('swap', swap.swapId, '--json')];
    const echoed = await cli.refused('no\x1b[2Jsuch');
    expect(plain).toContain(String.raw`\u001b]0;title\u0007\u009b2J\u000d\u000aforged\u202e`);
    expect(JSON.parse(json).failed.detail).toBe(detail);
    expect((plain + json + echoed).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  });
});

describe('reaching the service', () => {
  it('says what is missing or wrong, and never shows a key', async () => {
    const { url, keys } = await startFillwatch();
    expect(await shell({ OPERATOR_API_KEY: keys.operator }).refused('solvers')).toContain('FILLWATCH_URL');
    const venue = shell({ FILLWATCH_URL: url, VENUE_API_KEY: keys.venue });
    expect(await venue.refused('audit')).toContain('Set FILLWATCH_API_KEY or OPERATOR_API_KEY');
    const overridden = shell({ FILLWATCH_API_KEY: keys.venue, OPERATOR_API_KEY: keys.operator });
    const said = await overridden.refused('audit', '--url', url);
    expect(said).toContain('this route is for the operator role');
    expect(said).not.toContain(keys.venue);
  });
});

describe('operating', () => {
  it('names a misspelt command', async () => {
    expect(await shell().refused('keys', 'revok', 'x')).toContain("unknown command 'revok'");
  });

  it('makes a key that works, lists it without its secret, and revokes it', async () => {
    const { service, cli } = await market();
    const key = (await cli.ok('keys', 'create', 'solver', '--solver', 'acme', '--name', 'laptop')).trim();
    expect(await service.venue('POST', '/keys/verify', { key })).toEqual({ solverId: 'acme' });
    const listed = await cli.ok('keys');
    expect(listed).not.toContain(key);
    await cli.ok('keys', 'revoke', '--', /^(\S+) +solver +acme +laptop/m.exec(listed)[1]);
    await service.wait(MINUTE);
    expect((await service.call(key, 'GET', '/api/v1/solver/reliability')).status).toBe(401);
  });

  it('changes only what is given of an account', async () => {
    const { acme, cli } = await market();
    const policy = scratch('own.json', '{"trials": {"slots": 9}}');
    expect(await cli.ok('accounts', 'set', 'acme', '--policy', policy)).toContain('{"trials":{"slots":9}}');
    await cli.ok('accounts', 'set', 'acme', '--name', 'Acme');
    expect((await acme.reliability()).limits.trials.slots).toBe(9);
    expect(await cli.ok('accounts')).toMatch(/acme +Acme +acme@example.com \(confirmed\)/);
    await cli.ok('accounts', 'set', 'acme', '--no-policy', '--no-email-confirmed');
    const account = await cli.json('accounts', 'show', 'acme');
    expect([account.name, account.emailConfirmed, account.policy]).toEqual(['Acme', false, {}]);
  });

  it('finds an unowned address, registers it and removes it', async () => {
    const { service, acme, cli } = await market();
    const address = randomHex(20);
    await service.report(acme.open(ARBITRUM, { exclusiveFor: address }));
    expect(await cli.ok('addresses', 'unowned')).toContain(address);
    await cli.ok('addresses', 'add', 'acme', address, '--chain', '1');
    await cli.ok('addresses', 'remove', 'acme', acme.address);
    expect(await cli.ok('addresses', 'list', 'acme')).toMatch(new RegExp(`^ADDRESS.*\n${address} +Ethereum .*\n$`));
  });

  it('pauses, ends, passes and voids, each with its note in the audit log', async () => {
    const { service, acme, cli } = await market();
    expect(await cli.refused('pause', 'acme', '--for', '2', '--note', 'n')).toContain('with its unit');
    const pause = await cli.json('pause', 'acme', '--chain', '42161', '--for', '1h30m', '--note', 'Maintenance');
    expect([pause.endsAt, await acme.skipped()]).toEqual([iso(START + 90 * MINUTE), 'paused']);
    await service.wait(MINUTE);
    await cli.ok('end-pause', 'acme', pause.id, '--note', 'Done early');
    expect(await cli.ok('status', 'acme')).toContain('trial: 0 of 20 fills');
    await cli.ok('pause', 'acme', '--for', '1h', '--note', 'Everywhere');
    expect(await cli.ok('pass-trial', 'acme', '--chain', '42161', '--note', 'Trusted')).toMatch(
      /passed its trial on Arbitrum.*The solver is paused on all chains/s,
    );
    expect(await cli.ok('void-pause', 'acme', pause.id, '--note', 'No doubling')).toMatch(/State +voided/);
    const log = await cli.ok('audit');
    for (const entry of ['start.*Maintenance', 'end.*Done early', 'pass.*Trusted', 'void.*No doubling']) {
      expect(log).toMatch(new RegExp(entry));
    }
  });

  it('excuses an order and a swap', async () => {
    const { service, acme, cli } = await market();
    const [order, swap] = [acme.missed(1), acme.unanswered(1)];
    await service.report(order, swap);
    expect(await cli.ok('excuse-order', order[0].orderId, '--note', 'Our fault')).toContain('excluded (excused)');
    expect(await cli.ok('excuse-swap', swap[0].swapId, '--note', 'Our fault')).toContain('excluded (excused)');
  });

  it('turns shadow mode on for one solver, and off', async () => {
    const { service, acme, cli } = await market();
    await service.report(acme.missed(3));
    await cli.ok('shadow', 'on', 'acme', '--note', 'Onboarding');
    expect(await acme.skipped()).toBeNull();
    expect(await cli.ok('shadow')).toMatch(/off for the deployment\nOn for +acme/);
    expect(await cli.ok('status', 'acme')).toContain('(not enforced)');
    expect(await cli.json('shadow', 'off', 'acme', '--note', 'Onboarded')).toEqual({ enabled: false, solvers: [] });
  });

  it('previews, declares, ends and removes an incident', async () => {
    const { service, acme, cli } = await market();
    await service.report(acme.missed(3));
    const preview = (chain) => cli.ok('incidents', 'preview', '--chain', chain, '--from', iso(START));
    expect(await preview('42116')).toContain('no miss');
    expect(await preview('42161')).toMatch(/3 misses of 1 solver, and void 2 pauses.*acme +3 .*Arbitrum \(running\)/s);
    expect(await acme.skipped()).toBe('paused');
    const { id } = await cli.json('incidents', 'declare', '--chain', '42161', '--from', iso(START), '--note', 'Halt');
    await service.wait(HOUR);
    expect(await cli.ok('incidents')).toMatch(/Arbitrum +all .* open +done +3 +operator +Halt/);
    expect(await cli.ok('incidents', 'pauses', id)).toMatch(/acme +\S+ +Arbitrum/);
    expect(await cli.json('incidents', 'end', id)).toMatchObject({ to: iso(START + HOUR) });
    await cli.ok('incidents', 'remove', id);
    expect((await service.admin('GET', '/incidents')).data).toEqual([]);
  });

  it('shows giving way, and a blackout with its witnesses and what it excused', async () => {
    const { service, acme, cli } = await market();
    const order = acme.open();
    expect(await cli.ok('blackouts')).toBe('No chain has had a fill or an overdue order yet.\n');
    await service.report(order, acme.open(), acme.open(), (await service.solver('other')).open());
    await service.wait(2 * MINUTE);
    expect(await cli.ok('solvers')).toMatch(/acme .*Arbitrum: gives way/);
    expect(await cli.ok('status', 'acme')).toMatch(
      /Arbitrum .*gives way.*3 orders.*next tried at .* 00:05:00.*no pause/s,
    );
    const excused = /Nobody has been seen to fill on Arbitrum since .* is not blamed.* ends by itself/;
    expect(await cli.ok('status', 'acme')).toMatch(excused);
    expect(await cli.ok('order', order.orderId)).toMatch(excused);
    await service.admin('POST', '/solvers/acme/pauses', { seconds: MINUTE, note: 'Why' });
    expect(await cli.ok('status', 'acme')).not.toContain('no other is left');

    await service.wait(30 * MINUTE);
    expect(await cli.ok('blackouts')).toMatch(
      /Arbitrum.*00:00:00 UTC +0 +1 +16\n.*00:16:00 UTC +ended +4 +(acme, other|other, acme)/s,
    );
    expect(await cli.json('orders', 'acme', '--reason', 'excused')).toHaveLength(3);
    expect(await cli.json('orders', 'acme', '--reason', 'not_filled')).toEqual([]);
    expect(await cli.ok('order', order.orderId)).toMatch(/a blackout on Arbitrum from .* to .*found overdue/s);
  });

  it('shows a stalled indexer, and stops waiting for it', async () => {
    const { service, acme, cli } = await market();
    await service.report({ type: 'chain.indexed', chain: ARBITRUM, at: START }, acme.open());
    await service.wait(HOUR);
    expect(await cli.ok('chains')).toMatch(/eip155:42161 +Arbitrum .* 1 hour/);
    await cli.ok('chains', 'forget', ARBITRUM);
    await service.wait(MINUTE);
    expect((await acme.chain()).misses).toBe(1);
  });
});
