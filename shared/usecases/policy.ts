import type { PolicyAnswer, PolicyChangeAnswer, PreviewAnswer } from '../contract/policy-answers.ts';
import { iso } from '../contract/time.ts';
import { Refusal } from '../errors.ts';
import type { Chain } from '../rules/ids.ts';
import { chainsIn, DEFAULT_POLICY, effectivePolicy, type Layers, type PolicyLayer } from '../rules/policy.ts';
import { FOREVER } from '../rules/time.ts';
import type { Tx } from '../store/draft.ts';
import { dueEntries } from '../store/drain.ts';
import { nameOf } from '../store/kind.ts';
import { type Account, ALL_ACCOUNTS, accounts } from '../store/kinds/accounts.ts';
import { AUDIT, auditEntries } from '../store/kinds/audit.ts';
import { solverIdOf } from '../store/kinds/fields.ts';
import { venueSettings, type Watch, watches } from '../store/kinds/venue.ts';
import { getPage, mapPage, type Page, type PageRequest } from '../store/page.ts';
import { QUEUES } from '../store/queues.ts';
import { getAll, getOne, getRange, within } from '../store/read.ts';
import type { Key } from '../store/table.ts';
import { transact, transactAll } from '../store/transact.ts';
import { mendCommand } from '../views/commands.ts';
import { changesOf, ignoredLayers, ignoredOverride, settingViews } from '../views/policy.ts';
import { audit, type Operator } from './audit.ts';
import { warnOfUnknownChains } from './chains/unknown.ts';
import type { Context } from './context.ts';
import { reviewMail } from './ledger/mailbox.ts';
import { tellVenue } from './ledger/notices.ts';
import { hashOf } from './secrets.ts';

const ACTION = 'policy.set';
/** The most lines that a refusal or a notice lists. */
export const MOST_NAMED = 100;

/** `damaged` is the key of the item with the operator's layer, while that cannot be read. The layer is then absent. */
export async function readLayers(context: Context): Promise<Layers & { damaged?: Key }> {
  const { policy, isDamaged } = (await getOne(context, venueSettings, {})) ?? {};
  return { deployment: context.policy, operator: policy, damaged: isDamaged && venueSettings.key({}) };
}

export const readAllAccounts = (context: Context): Promise<Account[]> => getRange(context, accounts, ALL_ACCOUNTS);

export const ignoredOf = (layers: Layers, { solverId, policy }: Account): string[] =>
  policy ? ignoredOverride({ ...layers, solver: policy }, solverId) : [];

export const ignoredIn = (layers: Layers, solvers: readonly Account[]): string[] =>
  [...ignoredLayers(layers), ...solvers.flatMap((account) => ignoredOf(layers, account))].slice(0, MOST_NAMED);

export const hashOfPolicy = (policy: PolicyLayer): string => hashOf(JSON.stringify(policy));

export const isNewDeployment = (context: Context, watch: Watch | undefined): boolean =>
  hashOfPolicy(context.policy) !== (watch?.deployed?.hash ?? hashOfPolicy(DEFAULT_POLICY));

/** Only a deployment makes a layer impossible. Once a sweep has listed the solvers that it affects, only those are read. */
export async function readIgnored(context: Context): Promise<string[]> {
  const { operator, watch } = await transact(context, (tx) => ({
    operator: tx.peek(venueSettings, {})?.policy,
    watch: tx.peek(watches, {}),
  }));
  const misfits = (watch?.deployed?.misfits ?? []).map((solverId) => ({ solverId }));
  const solvers = isNewDeployment(context, watch) ? readAllAccounts(context) : getAll(context, accounts, misfits);
  return ignoredIn({ deployment: context.policy, operator }, await solvers);
}

export async function readPolicy(context: Context): Promise<PolicyAnswer> {
  const [layers, ignored] = await Promise.all([readLayers(context), readIgnored(context)]);
  const onChains = chainsIn(layers).flatMap((chain) => settingViews(layers, chain).filter((setting) => setting.chain));
  const settings = [...settingViews(layers, 'solver'), ...onChains];
  const damaged = layers.damaged && [nameOf(layers.damaged)];
  return { policy: layers.operator ?? {}, effective: effectivePolicy(layers), settings, ignored, damaged };
}

/** What setting this layer would change. It refuses one that does not fit, or that makes a solver's limits impossible. */
export async function previewPolicy(context: Context, policy: PolicyLayer): Promise<PreviewAnswer> {
  const [layers, solvers] = await Promise.all([readLayers(context), readAllAccounts(context)]);
  if (layers.damaged)
    throw new Refusal(409, `The operator's layer is damaged. First run: ${mendCommand(layers.damaged)}`);
  // Limits that a deployment has already made impossible must not block every other change.
  const fitting = solvers.filter((account) => ignoredOf(layers, account).length === 0);
  const objections = ignoredIn({ ...layers, operator: policy }, fitting);
  if (objections.length > 0) throw new Refusal(400, objections);
  const warnings = await warnOfUnknownChains(context, Object.keys(policy.chains ?? {}) as Chain[]);
  return { changes: changesOf(layers, policy), warnings };
}

/** Replaces the operator's layer, and returns what differs. The same layer again changes and records nothing. */
export async function setPolicy(context: Context, policy: PolicyLayer, operator: Operator): Promise<PreviewAnswer> {
  const { warnings } = await previewPolicy(context, policy);
  const { changes, before } = await transact(context, (tx) => {
    const settings = tx.get(venueSettings, {});
    const before = settings?.policy ?? {};
    const changes = changesOf({ deployment: context.policy, operator: before }, policy);
    if (changes.length === 0) return { changes, before };
    tx.put(venueSettings, { ...settings, policy });
    audit(context, tx, operator, ACTION, { changes, before, policy });
    tellVenue(context, tx, { type: 'policy_changed', changes: changes.slice(0, MOST_NAMED), ignored: [] });
    return { changes, before };
  });
  if (policy.email?.cap !== before.email?.cap) {
    const waiting = await dueEntries(context, { queue: QUEUES.mail, by: FOREVER }, Number.POSITIVE_INFINITY);
    // A failure here is harmless: that solver's mail is still sent, at the time that the old cap gave it.
    const tasks = waiting.map((key) => (tx: Tx) => reviewMail(tx, solverIdOf(key)));
    await transactAll(context, tasks);
  }
  return { changes, warnings };
}

/** The audit log is the policy's history. */
export async function listPolicyChanges(context: Context, request: PageRequest): Promise<Page<PolicyChangeAnswer>> {
  const page = await getPage(context, auditEntries, within(AUDIT), request, ({ action }) => action === ACTION);
  return mapPage(page, ({ id, at, keyId, keyName, note = null, details }) => {
    const { changes, before } = details as Pick<PolicyChangeAnswer, 'changes' | 'before'>;
    return { id, at: iso(at), by: keyName ?? keyId, note, changes, before };
  });
}
