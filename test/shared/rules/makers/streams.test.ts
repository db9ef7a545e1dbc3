import { expect, test } from 'vitest';
import { inDoubtUntil, withStreamFact } from '../../../../shared/rules/makers/streams.ts';

const connect = (at, leaseSeconds) => ({ type: 'stream.connected', at: at * 1000, leaseSeconds });
const beat = (at) => ({ type: 'stream.heartbeat', at: at * 1000 });
const disconnect = (at) => ({ type: 'stream.disconnected', at: at * 1000 });

test.each([
  ['has no lease', [connect(0)], undefined],
  ['was never connected', [beat(5)], undefined],
  ['is last heard from before the deadline', [connect(0, 30), beat(19)], 49_000],
  ['is heard from at the deadline', [connect(0, 30), beat(20)], undefined],
  ['is disconnected', [connect(0, 30), disconnect(12)], undefined],
  ['was disconnected in an earlier life', [connect(0, 30), disconnect(1), connect(2, 30)], 32_000],
  ['comes back after its lease', [connect(0, 30), connect(31, 30), beat(41), disconnect(45)], 30_000],
  ['beats on until its early heartbeats are dropped', [connect(0, 3), ...[...Array(60).keys()].map(beat)], undefined],
])('silence at 20 s on a stream that %s', (_, facts, until) => {
  const stream = facts.reduce((known, fact) => withStreamFact(known, fact, 0), { facts: [] });
  expect(inDoubtUntil(stream, 20_000)).toBe(until);
});
