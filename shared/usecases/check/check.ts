import type { Finding } from '../../contract/check.ts';
import { causeInWords } from '../../errors.ts';
import { CorruptItem, type Kind } from '../../store/kind.ts';
import { lastSweeps } from '../../store/kinds/check.ts';
import { incidentsInForce } from '../../store/kinds/incidents.ts';
import type { ApiKey } from '../../store/kinds/keys.ts';
import { VENUE } from '../../store/kinds/notices.ts';
import { shadowSwitches, storedRestrictions } from '../../store/kinds/restrictions.ts';
import { signUpSwitch } from '../../store/kinds/sign-in.ts';
import { venueSettings } from '../../store/kinds/venue.ts';
import { getOne, getStored, inIndex, scan, within } from '../../store/read.ts';
import { mendCommand } from '../../views/commands.ts';
import { explainMostlyExcluded } from '../../views/exclusions.ts';
import {
  blackoutFound,
  chainFound,
  type Found,
  failed,
  mailFound,
  ok,
  shadowFound,
  signUpFound,
  sweepFound,
  warning,
  webhookFound,
} from '../../views/findings.ts';
import { reachOf } from '../../views/incident.ts';
import { timeInWords } from '../../views/words.ts';
import { readSignUp } from '../access/sign-up.ts';
import { readWebhook } from '../accounts/webhooks.ts';
import { listBlackouts } from '../blackouts.ts';
import { listChains } from '../chains/progress.ts';
import type { PortalContext } from '../context.ts';
import { listOpenIncidents } from '../incidents/incidents.ts';
import { readIgnored } from '../policy.ts';
import { listRestrictedSolvers, skipsFor } from '../records/restricted-solvers.ts';
import { readShadow } from '../shadow.ts';
import { listMostlyExcluded } from './exclusions.ts';

type Check = (context: PortalContext, key: ApiKey) => Promise<Found | Found[]>;

/** In the order in which they are shown. */
const CHECKS = {
  async table(context) {
    const ranges = [within('check'), inIndex('list', 'check'), inIndex('sparse', 'check')];
    await Promise.all(ranges.map((range) => scan(context, range, 1)));
    return ok('Table readable', 'The table and both its indexes can be read.');
  },
  // Nothing records when the deployment was made, but it is no younger than the key that asks.
  sweep: async (context, key) => sweepFound(await getOne(context, lastSweeps, {}), key.createdAt, context.clock.now()),
  damage: async (context) =>
    (await listRestrictedSolvers(context))
      .filter((solver) => skipsFor(solver, 'damaged').length > 0)
      .map(({ solverId }) => {
        const mend = mendCommand(storedRestrictions.key({ solverId }));
        return failed('Damaged record', `${solverId} is skipped everywhere until you run ${mend}`, solverId);
      }),
  async exclusions(context) {
    const solvers = await listMostlyExcluded(context);
    if (solvers.length === 0) return ok('Orders judged', 'No solver has most of its orders excluded.');
    return solvers.map((one) => failed('Orders excluded', explainMostlyExcluded(one), one.solverId));
  },
  blackout: async (context) => (await listBlackouts(context)).map(blackoutFound),
  async chain(context) {
    const chains = await listChains(context);
    if (chains.length > 0) return chains.map(chainFound);
    return ok(
      'No chain read',
      'No chain has a reader or reported progress, so orders are judged on the fills reported in time.',
    );
  },
  policy: async (context) =>
    (await readIgnored(context)).map((text) =>
      failed('Policy ignored', `${text}. Change that layer, or the deployment.`),
    ),
  webhook: async (context) => webhookFound(await readWebhook(context, VENUE)),
  incident: async (context) =>
    (await listOpenIncidents(context)).map(({ id, from, ...reach }) => {
      const excused = `Misses of ${reachOf(reach)} are excused from ${timeInWords(Date.parse(from))}.`;
      return warning('Incident open', `${excused} Once it is over, run: fillwatch incidents end ${id}`, id);
    }),
  shadow: async (context) => shadowFound(await readShadow(context)),
  'sign-up': async (context) => signUpFound(await readSignUp(context)),
  mail: async ({ mailer }) => mailFound(await mailer.isInSandbox?.()),
} satisfies Partial<Record<Finding['name'], Check>>;

const storedOf =
  <Value extends object>(kind: Kind<Value, object>) =>
  (context: PortalContext) =>
    getStored(context, kind, kind.key({}));

/** The items that checks rest on. Other reads carry on while one is damaged, and these throw, so the operator is told. */
const RESTS_ON: Partial<Record<Finding['name'], (context: PortalContext) => Promise<unknown>>> = {
  policy: storedOf(venueSettings),
  incident: storedOf(incidentsInForce),
  shadow: storedOf(shadowSwitches),
  'sign-up': storedOf(signUpSwitch),
};

/**
 * Whether the deployment is doing its job, as opposed to how its solvers behave. The Overview, the API and the command
 * all show this list. A check that cannot be made has failed, and does not stop the others.
 */
export async function runChecks(context: PortalContext, key: ApiKey): Promise<Finding[]> {
  const checks = Object.entries(CHECKS) as [Finding['name'], Check][];
  const findings = checks.map(async ([name, check]) => {
    const found = await Promise.all([check(context, key), RESTS_ON[name]?.(context)]).then(
      ([found]) => found,
      (error) => unchecked(context, name, error),
    );
    return [found].flat().map((one) => ({ name, ...one }));
  });
  return (await Promise.all(findings)).flat();
}

function unchecked(context: PortalContext, name: string, error: unknown): Found {
  if (error instanceof CorruptItem)
    return failed('Damaged record', `The stored item ${error.item} is damaged. Run: ${mendCommand(error.key)}`);
  context.log.error('A check could not be made', { check: name, error });
  const remedy = "If that lasts, check the portal function's rights and its log.";
  return failed('Not checked', `The ${name} check could not be made: ${causeInWords(error)} ${remedy}`);
}
