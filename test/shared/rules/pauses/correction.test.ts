import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../../../shared/rules/time.ts';
import { given } from '../given.ts';

const NOTHING = [];

describe('a margin', () => {
  test.each([
    ['running', 0, 'active'],
    ['ended', 2 * HOUR, 'active'],
  ])('grows with each miss of its period, and voids a pause at zero: %s', (_, after, status) => {
    const scope = given();
    const misses = scope.missed(5);
    scope.wait(after);
    expect(scope.when(() => scope.becomes('filled', misses.slice(0, 2)))).toEqual(NOTHING);
    expect(scope.when(() => scope.becomes('excluded', misses[2]))).toEqual(['voided 1']);
    expect([scope.status(), scope.changes.at(-1).cause.correctedId]).toEqual([status, misses[2].id]);
  });

  test('does not move for a miss that had left the window', () => {
    const scope = given();
    const old = scope.missed(1);
    scope.filled(1);
    scope.wait(5 * DAY);
    const [recent] = scope.missed(3);
    scope.wait(2 * HOUR);
    expect(scope.when(() => scope.becomes('excluded', old))).toEqual(NOTHING);
    expect(scope.when(() => scope.becomes('excluded', recent))).toEqual(['voided 1']);
  });

  test('of a run does not move for a miss before the last fill', () => {
    const scope = given();
    const outside = scope.missed(1);
    scope.filled(500);
    const [inside] = scope.missed(20);
    scope.wait(2 * HOUR);
    expect(scope.when(() => scope.becomes('excluded', outside))).toEqual(NOTHING);
    expect(scope.when(() => scope.becomes('excluded', inside))).toEqual(['voided 1']);
  });

  test('does not move for an order opened after the pause', () => {
    const scope = given();
    scope.missed(3);
    scope.wait(HOUR);
    scope.filled(20);
    const later = scope.missed(1);
    expect(scope.when(() => scope.becomes('filled', later))).toEqual(NOTHING);
  });
});

describe('a running pause stands while the counts break a rule', () => {
  test('of orders', () => {
    const scope = given();
    const others = scope.pending(14);
    const misses = scope.missed(5);
    scope.becomes('excluded', others);
    expect(scope.when(() => scope.becomes('filled', misses.slice(0, 2)))).toEqual(NOTHING);
    expect(scope.when(() => scope.becomes('filled', misses[2]))).toEqual(['voided 1']);
  });

  test('of swaps, so that a late confirmation does not void a suspension only to start another', () => {
    const maker = given({ breaker: { enabled: true } }, 'maker');
    const unfilled = maker.missed(10);
    expect(maker.when(() => maker.becomes('filled', unfilled.slice(0, 4)))).toEqual(NOTHING);
    expect(maker.when(() => maker.becomes('filled', unfilled[4]))).toEqual(['voided 1']);
  });

  test('unless an operator voids it', () => {
    const scope = given();
    scope.missed(9);
    expect(scope.when(() => scope.voidByHand(1))).toEqual(['voided 1']);
  });
});

describe('a pause for a failed trial', () => {
  /** A first pause, and then one for each trial that is failed. The last is running. */
  function failing(trials) {
    const scope = given();
    const [cause] = scope.missed(3);
    const failures = [];
    for (let i = 0; i < trials; i++) {
      scope.wait(2 ** i * HOUR + MINUTE);
      failures.push(...scope.missed(1));
    }
    return { scope, cause, failures };
  }

  test('falls with the pause that led to the trial, and takes the later ones along', () => {
    const { scope, cause } = failing(3);
    expect(scope.when(() => scope.becomes('filled', cause))).toEqual(['voided 1', 'voided 2', 'voided 3', 'voided 4']);
    expect([scope.status(), scope.changes.at(-1).cause.withPauseId]).toEqual(['active', scope.pauses()[0].id]);
  });

  test('also if an operator voids that pause', () => {
    const { scope } = failing(1);
    expect(scope.when(() => scope.voidByHand(1))).toEqual(['voided 1', 'voided 2']);
  });

  test('stands while any pause that led to its trial does', () => {
    const { scope, cause, failures } = failing(2);
    expect(scope.when(() => scope.becomes('filled', failures[0]))).toEqual(['voided 2']);
    expect(scope.when(() => scope.becomes('filled', cause))).toEqual(['voided 1', 'voided 3']);
  });

  test('stands while it runs and the counts break a rule, and no longer', () => {
    const { scope, cause } = failing(1);
    const more = scope.missed(3);
    expect(scope.when(() => scope.becomes('filled', cause, more[0]))).toEqual(['voided 1']);
    expect(scope.when(() => scope.becomes('filled', more[1]))).toEqual(['voided 2']);
  });

  test('that stood to its end does not fall with a later pause', () => {
    const { scope, cause } = failing(1);
    scope.missed(3);
    scope.becomes('filled', cause);
    scope.wait(2 * HOUR);
    scope.missed(1);
    expect(scope.when(() => scope.voidByHand(3))).toEqual(['voided 3']);
  });

  test('stands if it broke another rule too', () => {
    const scope = given({ pauses: { extraMisses: 0 } });
    const cause = scope.missed(1);
    scope.wait(HOUR);
    scope.missed(1);
    scope.wait(2 * HOUR);
    expect(scope.when(() => scope.becomes('filled', cause))).toEqual(['voided 1']);
    expect(scope.status()).toBe('trial');
  });

  test('voided by itself, lets the trial carry on', () => {
    const { scope, failures } = failing(1);
    expect(scope.when(() => scope.becomes('filled', failures))).toEqual(['voided 2']);
    expect(scope.scope().trial).toMatchObject({ fills: 1 });
  });
});
