import { expect, test } from 'vitest';
import * as z from 'zod';
import { deploymentPolicy, policyOverride } from '../../../shared/contract/policy.ts';
import { DEFAULT_POLICY } from '../../../shared/rules/policy.ts';

test('the defaults are a possible policy, and null or an empty variable leaves them alone', () => {
  expect(deploymentPolicy(DEFAULT_POLICY)).toEqual(DEFAULT_POLICY);
  expect(deploymentPolicy({ orders: null, trials: { slots: null } }, { CIRCUIT_BREAKER_MIN_SWAPS: ' ' })).toEqual(
    DEFAULT_POLICY,
  );
});

test('the six variables win over the policy file', () => {
  const environment = {
    CIRCUIT_BREAKER_ENABLED: 'true',
    CIRCUIT_BREAKER_WINDOW_SECS: '1800',
    CIRCUIT_BREAKER_MIN_SWAPS: ' 5\r',
    CIRCUIT_BREAKER_THRESHOLD_PCT: '62.5',
    CIRCUIT_BREAKER_SUSPENSION_SECS: '"300"',
    CIRCUIT_BREAKER_SWAP_TIMEOUT_SECS: '2',
  };
  expect(deploymentPolicy({ breaker: { minSwaps: 99, reportGraceSeconds: 1 } }, environment).breaker).toEqual({
    enabled: true,
    makerSigner: 1,
    windowSeconds: 1800,
    minSwaps: 5,
    thresholdPercent: 62.5,
    suspensionSeconds: 300,
    swapTimeoutSeconds: 2,
    reportGraceSeconds: 1,
  });
});

test.each([
  ['true', true],
  ['TRUE', true],
  ['1', true],
  ['yes', true],
  ['False', false],
  ['0', false],
])('CIRCUIT_BREAKER_ENABLED=%s', (text, enabled) => {
  expect(deploymentPolicy({ breaker: { enabled: !enabled } }, { CIRCUIT_BREAKER_ENABLED: text }).breaker.enabled).toBe(
    enabled,
  );
});

test.each([
  ['CIRCUIT_BREAKER_ENABLED', 'ture'],
  ['CIRCUIT_BREAKER_WINDOW_SECS', '1h'],
  ['CIRCUIT_BREAKER_MIN_SWAPS', '0'],
  ['CIRCUIT_BREAKER_THRESHOLD_PCT', '101'],
  ['CIRCUIT_BREAKER_SUSPENSION_SECS', '-5'],
  ['CIRCUIT_BREAKER_SWAP_TIMEOUT_SECS', '2.5'],
])('%s=%s is refused by name', (name, text) =>
  expect(() => deploymentPolicy({}, { [name]: text })).toThrow(`${name}: must be`),
);

test.each([
  [{ pause: {} }, 'policy.pause: is unknown'],
  [{ pauses: { windowSeconds: 31 * 86_400 } }, 'policy.pauses.windowSeconds: must be'],
  [{ pauses: { missesInARow: 51 } }, 'policy.pauses.missesInARow: must be'],
  [{ orders: { minInputPercent: 110 } }, 'policy.orders.minInputPercent: 110 must not exceed'],
  [{ breaker: { maxSuspensionSeconds: 60 } }, 'breaker.maxSuspensionSeconds'],
  [[], 'policy: '],
])('%j is refused by name', (override, message) => expect(() => deploymentPolicy(override)).toThrow(message));

test.each([
  [{ pauses: { extraMisses: '2' } }, 'policy.pauses.extraMisses: is in quotes, and must be a whole number'],
  [{ pauses: { missPercent: '12.5' } }, 'policy.pauses.missPercent: is in quotes'],
  [{ orders: { requireQuote: 'true' } }, 'policy.orders.requireQuote: is in quotes'],
  [{ breaker: { makerSigner: '1' } }, 'policy.breaker.makerSigner: is in quotes'],
  [{ pauses: { extraMisses: 'two' } }, 'policy.pauses.extraMisses: must be a whole number'],
])('%j is refused with its cause', (policy, message) => expect(() => deploymentPolicy(policy)).toThrow(message));

test('a setting has the same meaning and range in its error and in OpenAPI', () => {
  const [range, meaning] = ['a whole number from 1 to 1000000', 'how many orders a solver on trial must fill on time'];
  expect(() => deploymentPolicy({ trials: { fillsToPass: 0 } })).toThrow(`must be ${range}. It sets ${meaning}`);
  const sections = z.toJSONSchema(policyOverride).properties;
  expect(sections.trials.properties.fillsToPass.description).toBe(`It sets ${meaning}. It must be ${range}.`);
  const settings = Object.values(sections).flatMap(({ properties }) => Object.values(properties));
  expect(settings.filter(({ title, description }) => !title || !description)).toEqual([]);
});
