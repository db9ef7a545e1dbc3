import type { ShadowAnswer } from '../contract/admin.ts';
import { isOn, NEVER_SWITCHED, type ShadowSwitches, switchShadow } from '../rules/operator/shadow.ts';
import { shadowSwitches } from '../store/kinds/restrictions.ts';
import { transact } from '../store/transact.ts';
import { audit, type Operator } from './audit.ts';
import type { Context } from './context.ts';
import { readShadowSwitches } from './restrictions.ts';
import { requireTracked } from './tracking.ts';

const shadowView = ({ deployment, solvers }: ShadowSwitches): ShadowAnswer => ({
  enabled: isOn(deployment),
  solvers: solvers.filter(({ switches }) => isOn(switches)).map(({ solverId }) => solverId),
});

export const readShadow = async (context: Context): Promise<ShadowAnswer> =>
  shadowView(await readShadowSwitches(context));

/** One write, however many solvers it releases. */
export const setShadow = (
  context: Context,
  { enabled, solverId }: { enabled: boolean; solverId?: string },
  operator: Operator,
): Promise<ShadowAnswer> =>
  transact(context, (tx) => {
    if (solverId !== undefined) requireTracked(tx, solverId);
    const shadow = switchShadow(tx.get(shadowSwitches, {}) ?? NEVER_SWITCHED, solverId, enabled);
    tx.put(shadowSwitches, shadow);
    audit(context, tx, operator, enabled ? 'shadow.on' : 'shadow.off', { solverId });
    return shadowView(shadow);
  });
