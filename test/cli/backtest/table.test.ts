import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { iso, repeat } from '../../support/events.ts';
import { scratch } from '../command.ts';
import { replayed } from './replayed.ts';

const [START, OWN, RIVAL] = [1_799_053_200, `0x${'a1'.repeat(20)}`, `0x${'b2'.repeat(20)}`];
const HEADER =
  'order_id,opened_at,origin_chain,destination_chain,solver,note,exclusive_for,exclusive_until,refunded_at,filled_at,filler';

/** Ten orders filled on time, one refunded, and four that a rival takes. Every other one is exclusive. */
const ROWS = repeat(15, (i) => {
  const at = START + 300 * i;
  const exclusive = i % 2 ? [OWN, iso(at + 60)] : ['', ''];
  const end = i === 10 ? [iso(at + 200), '', ''] : ['', iso(at + (i < 10 ? 2 : 100)), i < 10 ? OWN : RIVAL];
  return [`0x0${i.toString(16)}`, iso(at), 1, 8453, 7, 'café', ...exclusive, ...end].join();
});
const TABLE = `${[HEADER, ...ROWS].join('\n')}\n`;

const read = (content, options?) => replayed(scratch('orders', content), options);
const refusal = (content, options?) => read(content, options).catch((error) => error.messages.join('\n'));
const withEmpty = (mark) => TABLE.replace(/(?<=,)(?=[,\n])/g, mark);

describe('a table of orders', () => {
  it('is judged as its events are', async () => {
    const { history, solvers } = await read(TABLE);
    expect(history).toMatchObject({ orders: 15, events: 30, ignored: ['note'] });
    expect(solvers).toMatchObject({ 7: { fills: 10, misses: 5, excluded: 0, pauses: 2 } });
  });

  it.each(
    Object.entries({
      'Excel, with a BOM, semicolons and CRLF': `\ufeff${TABLE.replaceAll(',', ';').replaceAll('8453', '8.453').replaceAll('\n', '\r\n')};;;;\r\n`,
      'Excel, in a Windows code page': Buffer.from(TABLE, 'latin1'),
      'Excel, as Unicode text': Buffer.from(`\ufeff${TABLE.replaceAll(',', '\t').replaceAll('\n', '\r\n')}`, 'utf16le'),
      'a person, with a title and headers in words': `Orders, January\n\n${TABLE.replace(HEADER, HEADER.toUpperCase().replaceAll('_', ' '))}`,
      'a person, with a comma in the title of a table with semicolons': `Orders, January\n${TABLE.replaceAll(',', ';')}`,
      Dune: withEmpty('<nil>')
        .replace(/T(\S{12})Z/g, ' $1 UTC')
        .replaceAll(',1,8453', ',ethereum,base'),
      BigQuery: gzipSync(TABLE.replace(/T(\S{12})Z/g, ' $1000 UTC').replaceAll('café', '"two\nlines, ""quoted"""')),
      Postgres: withEmpty('\\N')
        .replaceAll('0x', '\\x')
        .replace(/T(\S{8}).000Z/g, ' $1+00'),
      pandas: TABLE.replace(/^(?=.)/gm, (_, i) => `${i || ''},`).replaceAll(',8453,7,', ',8453.0,7.0,'),
      'a script, in Unix seconds': TABLE.replace(/2027[^,]+Z/g, (time) => String(Date.parse(time) / 1000)),
    }),
  )('gives the same result as saved by %s', async (_, content) => {
    expect((await read(content)).policies).toEqual((await read(TABLE)).policies);
  });

  it('names times with no offset once, and reads them if they are said to be in UTC', async () => {
    const local = TABLE.replace(/T0?(\S{7,8})\.000Z/g, ' $1');
    expect(await refusal(local)).toMatch(/^.*line 2: opened_at: "2027-01-04 9:00:00" has no offset.*\n.*--utc.$/);
    expect((await read(local, { utc: true })).policies).toEqual((await read(TABLE)).policies);
  });

  it('takes a fill that is dated a few minutes before its opening for a fill', async () => {
    expect((await read(TABLE.replace(iso(START + 302), iso(START + 10)))).totals).toMatchObject({ fills: 10 });
  });

  it('refuses a quote that is dated hours after its opening', async () => {
    const table = `order_id,opened_at,origin_chain,destination_chain,solver,quoted_at\no,${START},1,1,a,${START + 7200}`;
    expect(await refusal(table)).toMatch(/line 2: quoted_at: .* after opened_at/);
  });

  it('refuses a row of 200 million commas', async () => {
    const commas = gzipSync(','.repeat(1_000_000));
    const file = Buffer.concat([gzipSync(`${HEADER}\n`), ...repeat(200, () => commas)]);
    expect(await refusal(file)).toBe('The row on line 2 is longer than 1 MB.');
  });

  it("gives an order from Across's id for Solana the longer window", async () => {
    const row = (origin) => `o${origin},${START},${origin},8453,7,,,,,${START + 100},${RIVAL}`;
    const reasonFrom = async (origin) => (await read(`${HEADER}\n${row(origin)}`)).totals.misses;
    expect([await reasonFrom(1), await reasonFrom(34268394551451)]).toEqual([1, 0]);
  });

  it.each([
    [
      'opened_at',
      'created',
      /^The table has no column opened_at.\nIts headers are: order_id, created, origin_chain, .*filler$/,
    ],
    ['filled_at', 'done', /^The table has no column filled_at.\n/],
    ['note', 'Solver', /^The table has the column solver more than once/],
    [HEADER, 'a,b', /^The table has no column order_id.*Its headers are: a, b$/s],
    [iso(START), '1/4/2027 9:00', /line 2: opened_at: .* its day or its month first/],
    [iso(START), '46391.375', /line 2: opened_at: .* day number/],
    [iso(START), '2027-01-04', /line 2: opened_at: .* has no seconds/],
    [iso(START), '2027-01-04 9:00', /line 2: opened_at: .* has no seconds/],
    [HEADER, 'PK\x03\x04', /Save it as CSV/],
    [',1,', ',1.15111E+15,', /line 2: origin_chain: .* loses digits/],
    ['0x00', '', /line 2: order_id: is empty/],
    [`,${OWN}\n`, ',\n', /line 2: filler: is empty/],
    [`,${OWN}\n`, '\n', /line 2: has 10 cells, where the header has 11$/],
    [',,2027-01-04T09:00:02', ',1970-01-01 00:00:00,2027-01-04T09:00:02', /line 2: refunded_at: .* is no real date/],
    [',,2027-01-04T09:00:02', ',2106-02-07 06:28:15,2027-01-04T09:00:02', /line 2: refunded_at: .* is no real date/],
    [iso(START), '0', /line 2: opened_at: .* is no real date/],
    [iso(START + 360), '1970-01-01 03:00:00', /line 3: exclusive_until: .* is no real date/],
    [iso(START + 2), iso(START - 7198), /line 2: filled_at: .* before its order's opened_at.*time zone$/],
    ['café', ','.repeat(30_000), /^The row on line 2 has too many cells.$/],
    ['café', '"open', /not well-formed CSV/],
  ])('names the cause of mistake %# in %s', async (clean, changed, cause) => {
    expect(await refusal(TABLE.replace(clean, changed), { utc: true })).toMatch(cause);
  });
});
