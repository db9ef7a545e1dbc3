import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { reportPage } from '../../../cli/backtest/page.ts';
import { simulateMarket } from '../../../cli/history/market.ts';
import { event } from '../../../shared/contract/events.ts';
import { command } from '../../support/build.ts';
import { ARBITRUM, BASE, eventsOf, RIVAL, repeat } from '../../support/events.ts';
import { replayed } from '../backtest/replayed.ts';
import { fillwatch, historyFile, jsonLines, scratch, shell, start } from '../command.ts';

const END = '2027-01-04T00:00:00Z';
const TOMORROW = '2027-01-05T00:00:00Z';
const marketOf = (events, more = {}) => [
  ...simulateMarket({ seed: 1, events, solvers: 6, days: 3, end: Date.parse(END), ...more }),
];
const market = marketOf(3000);
const ADDRESS = `0x${'a1'.repeat(20)}`;
const USER = `0x${'cd'.repeat(20)}`;
const acme = eventsOf('acme', ADDRESS, () => Date.parse(END) / 1000);
const cli = shell();

it('prints its version', async () => {
  expect(await cli.ok('--version')).toBe(`${JSON.parse(readFileSync('package.json', 'utf8')).version}\n`);
});

describe('simulate', () => {
  it('writes the same file for one seed and end, and another for another seed', async () => {
    const args = ['simulate', '--events', '3,000', '--days', '3', '--end', END];
    const out = scratch('market.jsonl');
    await cli.ok(...args, '--out', out);
    expect(readFileSync(out, 'utf8')).toBe(jsonLines(market));
    expect(await cli.ok(...args, '--seed', '2')).not.toBe(jsonLines(market));
  });

  it.each([1, 2, 3, 25_000])('makes exactly %i valid events, in order and none after the end', (size) => {
    const times = marketOf(size).map((made) => event.parse(made).at);
    expect(times).toHaveLength(size);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(times.at(-1)).toBeLessThanOrEqual(Date.parse(END));
  });

  it('makes solvers that behave as their names say', async () => {
    const { solvers } = await replayed(market, { infer: false });
    expect(solvers['sim-reliable-1'].pauses).toBe(0);
    expect(solvers['sim-late-1']).toMatchObject({ fills: 0, misses: 0, pauses: 0 });
    expect(solvers['sim-flaky-1'].fillsLost).toBeGreaterThan(0);
    expect(solvers['sim-dead-1'].fillsLost).toBe(0);
    expect(solvers['sim-dead-1'].missesPrevented).toBeGreaterThan(solvers['sim-dead-1'].misses / 2);
  });

  it('stops without an error when its output is closed', async () => {
    const child = start(['simulate', '--events', '100000000']);
    await once(child.stdout, 'data');
    child.stdout.destroy();
    expect(await Promise.all([text(child.stderr), once(child, 'close')])).toEqual(['', [0, null]]);
  });
});

describe('backtest', () => {
  it('reads a file that the shell has opened for it', () => {
    const stdio = ['ignore', 'pipe', 'inherit', openSync(historyFile(acme.missed(3)))];
    const args = [command, 'backtest', '/dev/fd/3', '--json'];
    const { stdout } = spawnSync(process.execPath, args, { stdio, timeout: 120_000 });
    closeSync(stdio[3]);
    expect(JSON.parse(stdout).history.orders).toBe(3);
  });

  it('compares policies in tables, and says what it cannot know', async () => {
    const lenient = scratch('lenient.json', '\ufeff{"pauses": {"extraMisses": 10}}\r\n');
    const later = eventsOf('acme', ADDRESS, () => Date.parse(END) / 1000 + 1800);
    const input = jsonLines(acme.missed(3), later.missed(4), later.filled(2));
    const { stdout } = await fillwatch(['backtest', '-', '--policy', 'default', '--policy', lenient], { input });
    expect(stdout).toMatch(
      /Policy default: pauses.extraMisses = 2\n.*GOOD FILLS LOST\nacme +9 +2 +7 +0 +2 +30 minutes +4 +2\n/,
    );
    expect(stdout).toMatch(/Policy lenient: pauses.extraMisses = 10\n.*\nacme +9 +2 +7 +0 +0 +- +0 +0\n/);
    expect(stdout).toContain('What a replay cannot know');
  });

  it('says what may make a bad solver look good, in the terminal, the JSON and the page', async () => {
    const at = Date.parse(END) / 1000;
    const file = historyFile(
      acme.missed(3, ARBITRUM, { exclusiveUntil: at + 3 }),
      acme.filled(1, ARBITRUM, { exclusive_for: RIVAL, outputs: [{ chain: 1, has_call: true }], unset: null }),
      eventsOf('Acme', RIVAL, () => at).filled(1),
    );
    const page = scratch('report.html');
    const report = await cli.json('backtest', file, '--html', page);
    expect(report.history.ignored.toSorted()).toEqual(['exclusive_for', 'outputs.has_call']);
    expect(report.policies[0]).toMatchObject({ totals: { excluded: 3 }, excludedBy: { window_too_short: 3 } });
    expect(report.warnings).toEqual([
      expect.stringMatching(/excluded most deals.*: acme \(of 4: 3 window_too_short\)\.$/),
      expect.stringContaining('exclusive_for'),
      expect.stringMatching(/letter case.*: Acme and acme\.$/),
    ]);
    const [said, html] = [await cli.ok('backtest', file), readFileSync(page, 'utf8')];
    for (const warning of report.warnings)
      expect([said, html]).toEqual(repeat(2, () => expect.stringContaining(warning)));
    expect(html.indexOf('What a replay cannot know')).toBeLessThan(html.indexOf('class="card solver"'));
  });

  it('warns of a solver that is always late, and of two spellings of it that share an address', async () => {
    const at = Date.parse(END) / 1000;
    const late = repeat(3, () => acme.open()).flatMap((order) => [order, acme.fill(order, { at: at + 90 })]);
    const { warnings } = await cli.json('backtest', historyFile(late, eventsOf('Acme', ADDRESS, () => at).missed(1)));
    expect(warnings).toEqual([
      expect.stringMatching(/neither a fill nor a miss: acme \(of 4: 3 filled_late\)/),
      expect.stringMatching(/letter case.*: Acme and acme\.$/),
    ]);
  });

  it('says whose fills it could not attribute, in the terminal, the JSON and the page', async () => {
    const orders = repeat(3, () => acme.open(ARBITRUM, { exclusiveFor: undefined }));
    const file = historyFile(orders.map((order) => [order, acme.fill(order, { at: order.at + 100 })]));
    const page = scratch('report.html');
    const { history, warnings } = await cli.json('backtest', file, '--html', page);
    expect(history.unattributed).toMatchObject([{ solverId: 'acme', fills: 3, fillers: [{ address: ADDRESS }] }]);
    const said = /3 fills of the orders of acme could not be attributed.*0xa1a1/;
    for (const text of [warnings[0], await cli.ok('backtest', file), readFileSync(page, 'utf8')])
      expect(text).toMatch(said);

    const addresses = new Map([[ADDRESS, { solverId: 'acme', basis: 'stated' }]]);
    expect(await replayed(file, { addresses })).toMatchObject({ totals: { misses: 0 }, history: { unattributed: [] } });
  });

  it('puts a solver that was paused above one that only gave way with its late fills', async () => {
    const start = Date.parse(END) / 1000;
    const slow = eventsOf('slow', RIVAL, () => start);
    const late = repeat(40, (i) => slow.open(BASE, { at: start + 20 * i }));
    const fills = late.map((order) => slow.fill(order, { at: order.at + 300 }));
    const report = await replayed([acme.missed(3), eventsOf('quick', USER, () => start).filled(1, BASE), late, fills]);
    expect(report.solvers.slow.gaveWay).toBeGreaterThan(10);
    expect((await reportPage(report, 'title')).match(/(?<=<h3>)\w+/g)[0]).toBe('acme');
  });

  it('takes addresses from a file, in any spelling', async () => {
    const addresses = scratch('addresses.json', JSON.stringify({ named: [`0x${'00'.repeat(12)}${'A1'.repeat(20)}`] }));
    const file = historyFile(acme.filled(2, ARBITRUM, { quote: undefined }));
    const report = await cli.json('backtest', file, '--addresses', addresses);
    expect(report.policies[0].solvers).toMatchObject([{ solverId: 'named', fills: 2 }]);
  });

  it('writes a page that needs nothing else, and keeps names as text', async () => {
    const page = scratch('report.html');
    const policy = scratch('<img src=x>.json', '{}');
    await cli.ok('backtest', historyFile(market), '--policy', policy, '--html', page);
    const html = readFileSync(page, 'utf8');
    const { totals } = await replayed(market);
    expect(html).toContain('&lt;img src=x&gt;');
    expect(html).not.toMatch(/<(img|script|link)|href=|url\(|https?:/);
    expect(html).toContain(`<strong>${totals.missesPrevented}</strong> of ${totals.misses}`);
    expect(html.match(/<tr><td>/g)).toHaveLength(totals.pauses);
  });

  it('says on the page what its total sums, and gives each policy its values for the settings compared', async () => {
    const page = scratch('report.html');
    const lenient = scratch(
      'lenient.json',
      '{"pauses": {"extraMisses": 10}, "breaker": {"maxSuspensionSeconds": 900}}',
    );
    const other = eventsOf('other', RIVAL, () => Date.parse(END) / 1000);
    const file = historyFile(acme.missed(3), other.missed(3, BASE));
    await cli.ok('backtest', file, '--policy', 'default', '--policy', lenient, '--html', page, '--until', TOMORROW);
    const html = readFileSync(page, 'utf8');
    expect(html).toMatch(/<b>2 hours<\/b> <span[^>]*>summed over 2 paused solvers/);
    expect(html.match(/<code.*?(?=<\/code>)/g)).toEqual([
      '<code>pauses.extraMisses = 2',
      '<code>breaker.maxSuspensionSeconds = unset',
      '<code class="changed">pauses.extraMisses = 10',
      '<code class="changed">breaker.maxSuspensionSeconds = 900',
    ]);
  });

  it('points out a solver in --addresses that the history never mentions', async () => {
    const [quiet, idle] = [`0x${'c3'.repeat(20)}`, `0x${'d4'.repeat(20)}`];
    const addresses = scratch(
      'addresses.json',
      JSON.stringify({ Acme: [ADDRESS], quiet: [quiet], idle: [idle], other: [RIVAL] }),
    );
    const of = (solverId, address) => eventsOf(solverId, address, () => Date.parse(END) / 1000);
    const file = historyFile(
      acme.filled(1),
      of('quiet', quiet).filled(1, BASE, { quote: undefined }),
      of('other', RIVAL).filled(1),
    );
    const said = await cli.ok('backtest', file, '--addresses', addresses);
    expect(said.match(/(?<=--addresses names the solver )\w+/g)).toEqual(['Acme', 'idle']);
  });

  it('names the cause when any of its files is not UTF-8', async () => {
    const wide = (content) => scratch('wide.json', Buffer.from(`\ufeff${content}`, 'utf16le'));
    const file = historyFile(acme.filled(1));
    const mistakes = [
      [wide(jsonLines(acme.filled(1)))],
      [file, '--policy', wide('{}')],
      [file, '--addresses', wide('{}')],
    ];
    for (const args of mistakes)
      expect(await cli.refused('backtest', ...args)).toMatch(/^.*wide.json is not UTF-8.*\n$/);
  });

  it("names the cause of a user's mistake, and overwrites no input", async () => {
    const file = historyFile(acme.filled(1));
    const before = readFileSync(file, 'utf8');
    const typo = scratch('typo.json', '{"pauses": {"missPrecent": 5}}');
    const twice = scratch('twice.json', JSON.stringify({ a: [ADDRESS], b: [ADDRESS] }));
    expect(await cli.refused('backtest', `${file}.gone`)).toMatch(/gone cannot be read: no such file or directory\n$/);
    expect(await cli.refused('backtest', file, '--policy', typo)).toContain(
      'typo.json: policy.pauses.missPrecent: is unknown',
    );
    expect(await cli.refused('backtest', file, '--addresses', twice)).toContain('is given to both a and b');
    expect(await cli.refused('backtest', file, '--html', file)).toContain('would be overwritten');
    expect(await cli.refused('backtest', scratch('red.jsonl', '\x1b[31m{'))).toMatch(
      /line 1: is not JSON.*\\u001b\[31m/,
    );
    expect(readFileSync(file, 'utf8')).toBe(before);
  });
});

describe('a history as people save it', () => {
  const lines = market.map((made) => JSON.stringify(made));
  const refusal = (content) => replayed(scratch('saved.jsonl', content)).catch((error) => error.messages.join('\n'));

  it.each(
    Object.entries({
      'a BOM and CRLF': `\ufeff${lines.join('\r\n')}\r\n`,
      'CR alone': `${lines.join('\r')}\r`,
      'blank lines, indents and no last newline': `\n${lines.join('\n \t\n  ')}`,
      'two files joined, each with a BOM': `\ufeff${lines.slice(900).join('\n')}\n\ufeff${lines.slice(0, 900).join('\n')}`,
      'the newest line first': lines.toReversed().join('\n'),
      'lines in the order of their text': lines.toSorted().join('\n'),
      'every line twice': [...lines, ...lines].join('\n'),
    }),
  )('gives the same result with %s', async (_, content) => {
    expect((await replayed(scratch('saved.jsonl', content))).policies).toEqual((await replayed(market)).policies);
  });

  it('reads times with no offset only if they are said to be in UTC', async () => {
    const file = scratch('saved.jsonl', lines.join('\n').replaceAll('Z"', '"'));
    expect(await cli.refused('backtest', file)).toMatch(/^.*line 1: at: has no offset.*\n.*give --utc.\n$/);
    expect((await replayed(file, { utc: true })).policies).toEqual((await replayed(market)).policies);
  });

  it('unzips it whatever its name, and refuses one that was cut short', async () => {
    const zipped = gzipSync(lines.join('\n'));
    const { stdout } = await fillwatch(['backtest', '-', '--json'], { input: zipped });
    expect(JSON.parse(stdout).policies[0].totals).toEqual((await replayed(market)).totals);
    expect(await refusal(zipped.subarray(0, 20_000))).toMatch(/cannot be unzipped: unexpected end of file$/);
  });

  it('counts repeats, and names a contradiction by its line', async () => {
    const [opened, fill] = acme.filled(1);
    const { history, totals } = await replayed([opened, fill, fill, { ...fill, filler: `0x${'b2'.repeat(20)}` }]);
    expect(history).toMatchObject({ duplicates: 1, conflicts: 1, firstConflicts: [{ line: 4 }] });
    expect(totals.fills).toBe(1);
  });

  it('names every bad line by its number, however far in', async () => {
    const bad = ['', '{"type":"order.refunded","orderId":"a","at":1798761600000}', '[1]', '{"type":'];
    const said = await refusal([...lines, ...bad].join('\r\n'));
    expect(said).toMatch(
      /line 3002: at: looks like Unix milliseconds.*\n.*line 3003: must be a JSON object\n.*line 3004: is not JSON/,
    );
  });

  it('gives up early on a file that is no history', async () => {
    expect(await refusal(repeat(5000, () => '{a,b').join('\n'))).toMatch(
      /line 20: .*\nStopped after 20 bad lines.*JSON Lines/,
    );
    expect(await refusal('{'.repeat(5_000_000))).toContain('line 1: is longer than 1 MB');
    const nested = `${lines[0].slice(0, -1)},"extra":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
    expect(await refusal(nested)).toContain('line 1: is nested more than 100 levels deep');
    expect(await refusal(Buffer.from(lines[0], 'utf16le'))).toContain('in UTF-8');
    for (const empty of ['', '\n', gzipSync('')]) expect(await refusal(empty)).toContain('holds no events');
  });
});
