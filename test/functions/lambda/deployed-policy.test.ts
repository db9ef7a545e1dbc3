import { expect, test, vi } from 'vitest';
import { deployedPolicy } from '../../../functions/lambda/deployed-policy.ts';
import { settingsOf } from '../../../infra/settings.ts';
import { deploymentPolicy } from '../../../shared/contract/policy.ts';
import { BASE } from '../../support/events.ts';

const known = { pauses: { extraMisses: 7 }, chains: { [BASE]: { trials: { slots: 2 } } } };
const later = {
  pauses: { extraMisses: 7, later: true },
  chains: { [BASE]: { trials: { slots: 2, later: 1 } } },
  later: {},
};

test("a function ignores the next release's settings, says so, and keeps the others", () => {
  const warn = vi.fn();
  expect(deployedPolicy(JSON.stringify(later), { warn })).toEqual(deploymentPolicy(known));
  const named = warn.mock.calls.flatMap(([, { settings }]) => settings);
  expect(named.toSorted()).toEqual([`chains.${BASE}.trials.later`, 'later', 'pauses.later']);
});

test('it still refuses a bad value, and synthesis an unknown name', () => {
  expect(() => deployedPolicy('{"pauses": {"extraMisses": -1}}', { warn() {} })).toThrow('extraMisses');
  expect(() => settingsOf({ sender: 'alerts@example.com', policy: later }, () => false)).toThrow('later: is unknown');
});
