import type { Child } from 'hono/jsx';
import type { AuditAnswer } from '../../../shared/contract/admin.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { SECOND } from '../../../shared/rules/time.ts';
import { durationInWords } from '../../../shared/views/words.ts';
import { Time } from '../ui/format.tsx';
import { inspectionPath, orderPath, pausePath, swapPath } from '../visit/paths.ts';
import { SolverLink } from './parts.tsx';
import { addressPath, CHAINS, incidentPath, POLICY, READERS, SWITCHES, WEBHOOK } from './paths.ts';

/** Entries are kept for ever, so this also has the actions that can no longer be taken. */
const ACTIONS: Record<string, string> = {
  'address.add': 'Registered an address',
  'address.remove': 'Unregistered an address',
  'blackout.release': 'Released a blackout',
  'chain.forget': "Forgot a chain's progress",
  'check.probe': 'Asked for a test email and timer',
  'incident.declare': 'Declared an incident',
  'incident.end': 'Ended an incident',
  'incident.remove': 'Removed an incident',
  'item.mend': 'Mended a damaged item',
  'key.create': 'Created a key',
  'key.revoke': 'Revoked a key',
  'order.excuse': 'Excused an order',
  'pause.start': 'Started a pause',
  'pause.end': 'Ended a pause',
  'pause.void': 'Voided a pause',
  'policy.set': 'Changed the policy',
  'reader.set': 'Set a reader',
  'reader.stop': 'Stopped a reader',
  'rpc.set': 'Set an RPC endpoint',
  'rpc.remove': 'Removed an RPC endpoint',
  'shadow.on': 'Turned shadow mode on',
  'shadow.off': 'Turned shadow mode off',
  'signup.open': 'Opened sign-up',
  'signup.close': 'Closed sign-up',
  'solver.signup': 'Signed up',
  'solver.update': 'Set up or changed a solver',
  'suppression.lift': 'Allowed mail to an address again',
  'swap.excuse': 'Excused a swap',
  'trial.pass': 'Passed a trial',
  'webhook.set': "Set the venue's webhook",
  'webhook.remove': "Removed the venue's webhook",
};

/** The page of what an entry acted on, if that has one. */
function subjectPath({ action, solverId, details }: AuditAnswer): string | undefined {
  const base = inspectionPath(solverId ?? '');
  const switches = solverId ? `${base}/manage` : SWITCHES;
  const paths: Record<string, string> = {
    address: addressPath(String(details.address)),
    blackout: CHAINS,
    chain: CHAINS,
    incident: incidentPath(String(details.id)),
    order: orderPath(base, String(details.orderId)),
    pause: pausePath(base, String(details.pauseId)),
    policy: POLICY,
    reader: READERS,
    shadow: switches,
    signup: switches,
    swap: swapPath(base, String(details.swapId)),
    webhook: WEBHOOK,
  };
  return paths[action.split('.')[0] ?? ''];
}

/** A detail as names and values. A list has a line for each entry, and a policy one for each setting. */
function linesOf(name: string, value: unknown): [name: string, text: string][] {
  if (value == null) return [];
  if (Array.isArray(value)) return value.flatMap((entry) => linesOf(name, entry));
  if (typeof value !== 'object') return [[name, String(value)]];
  const settings = Object.entries(value).flatMap(([key, inner]) => linesOf(`${name}.${key}`, inner));
  return settings.length > 0 ? settings : [[name, 'none']];
}

function Detail({ name, text }: { name: string; text: string }) {
  const values: Record<string, () => Child> = {
    chain: () => chainName(text),
    from: () => <Time at={text} />,
    to: () => <Time at={text} />,
    seconds: () => durationInWords(Number(text) * SECOND),
    sameEmailAs: () => <SolverLink solverId={text} />,
  };
  const words = name.includes('.') ? name : name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return (
    <span class="detail">
      {name === 'seconds' ? 'length' : words}: <bdi>{values[name]?.() ?? text}</bdi>
    </span>
  );
}

/** Ids that mean nothing to a reader, and the whole policies on either side of a change that is already listed. */
const BEHIND_THE_LINK = ['id', 'pauseId', 'before', 'policy'];

export function WhatWasDone(entry: AuditAnswer) {
  const [title, href] = [ACTIONS[entry.action] ?? entry.action, subjectPath(entry)];
  const hidden = href === undefined ? [] : BEHIND_THE_LINK;
  const lines = Object.entries(entry.details).flatMap(([name, value]) =>
    hidden.includes(name) ? [] : linesOf(name, value),
  );
  return (
    <>
      <strong>{href ? <a href={href}>{title}</a> : title}</strong>
      {lines.map(([name, text]) => (
        <Detail name={name} text={text} />
      ))}
    </>
  );
}
