import { describe, expect, test } from 'vitest';
import { PAUSES_KEPT } from '../../../../shared/rules/pauses/pause.ts';
import { DEFAULT_POLICY } from '../../../../shared/rules/policy.ts';
import { DAY, HOUR, OLDEST_FACT, RECORDS_KEPT, SECOND } from '../../../../shared/rules/time.ts';
import { given } from '../given.ts';

const NOTHING = [];
const hoursOf = (scope) => scope.pauses().map(({ startedAt, endsAt }) => (endsAt - startedAt) / HOUR);

describe('when an order becomes missed', () => {
  test.each([
    ['the second of two', { misses: 1 }, NOTHING],
    ['the third of three', { misses: 2 }, ['paused recent_misses']],
    ['the eighth of 50', { pending: 42, misses: 7 }, NOTHING],
    ['the ninth of 50', { pending: 41, misses: 8 }, ['paused recent_misses']],
    ['the 19th in a row', { fills: 500, misses: 18 }, NOTHING],
    ['the 20th in a row', { fills: 500, misses: 19 }, ['paused misses_in_a_row']],
  ])('%s', (_, { fills = 0, pending = 0, misses }, then) => {
    const scope = given();
    scope.filled(fills);
    const [last, ...others] = scope.pending(pending + misses + 1);
    expect(scope.when(() => scope.becomes('missed', others.slice(0, misses)))).toEqual(NOTHING);
    expect(scope.when(() => scope.becomes('missed', last))).toEqual(then);
  });

  test.each([
    ['47 hours old count', 47 * HOUR, ['paused recent_misses']],
    ['48 hours old do not', 48 * HOUR, NOTHING],
  ])('misses that are %s', (_, age, then) => {
    const scope = given();
    scope.missed(2);
    scope.wait(age);
    expect(scope.when(() => scope.missed(1))).toEqual(then);
  });

  test('a neutral order neither extends nor ends a run', () => {
    const scope = given();
    scope.filled(500);
    scope.missed(19);
    expect(scope.when(() => scope.neutral(1))).toEqual(NOTHING);
    expect(scope.when(() => scope.missed(1))).toEqual(['paused misses_in_a_row']);
  });

  test('its evidence says how many orders were still pending', () => {
    const scope = given();
    scope.filled(1);
    scope.becomes('missed', scope.pending(29));
    expect(scope.pauses()[0].evidence).toMatchObject({ orders: 30, fills: 1, misses: 6, pending: 23 });
  });
});

describe('a pause', () => {
  function pausedTimes(count, between) {
    const scope = given();
    for (let i = 0; i < count; i++) {
      scope.missed(3);
      scope.wait(between);
    }
    return scope;
  }

  test('doubles up to 32 hours', () => expect(hoursOf(pausedTimes(7, 2 * DAY))).toEqual([1, 2, 4, 8, 16, 32, 32]));
  test('is not doubled by one that started 28 days ago', () =>
    expect(hoursOf(pausedTimes(2, 28 * DAY))).toEqual([1, 1]));

  test('is not doubled by a voided one', () => {
    const scope = pausedTimes(1, DAY);
    scope.voidByHand(1);
    scope.missed(3);
    expect(hoursOf(scope)).toEqual([1, 1]);
  });

  test('is neither extended by misses nor shortened by fills, and is over at its end exactly', () => {
    const scope = pausedTimes(1, HOUR - 1);
    expect(scope.when(() => [scope.missed(30), scope.filled(500)])).toEqual(NOTHING);
    expect(scope.when(() => scope.wait(1))).toEqual(['ended 1']);
  });

  test('from shadow mode does not keep a real one from starting, nor double it', () => {
    const scope = given();
    scope.conditions.era = 'shadow';
    scope.missed(3);
    scope.conditions.era = 2;
    expect(scope.when(() => scope.missed(1))).toEqual(['paused recent_misses']);
    expect(hoursOf(scope)).toEqual([1, 1]);
  });
});

describe('bounds', () => {
  test('a record outlives the oldest fact that is taken', () => expect(RECORDS_KEPT).toBeGreaterThan(OLDEST_FACT));

  test('by default, a scope that is paused again and again keeps each pause for as long as it can matter', () => {
    const scope = given();
    while (scope.pauses().length < 2 * PAUSES_KEPT) {
      scope.missed(3);
      scope.wait(scope.pauses().at(-1).endsAt - scope.conditions.now);
    }
    const matter = Math.max(DEFAULT_POLICY.pauses.lookbackSeconds * SECOND, 2 * RECORDS_KEPT);
    expect(scope.scope().ended).toHaveLength(
      scope.pauses().filter(({ endsAt }) => endsAt > scope.conditions.now - matter).length,
    );
  });
});
