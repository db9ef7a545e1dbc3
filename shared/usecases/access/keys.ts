import type { KeyAnswer } from '../../contract/admin.ts';
import { iso } from '../../contract/time.ts';
import { Refusal } from '../../errors.ts';
import { SECOND } from '../../rules/time.ts';
import { type ApiKey, apiKeys, KEYS, keysOf } from '../../store/kinds/keys.ts';
import { getPage, mapPage, type Page, type PageRequest } from '../../store/page.ts';
import { getOne, inIndex } from '../../store/read.ts';
import { transact } from '../../store/transact.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context } from '../context.ts';
import { hashOf, newSecret } from '../secrets.ts';
import { track } from '../tracking.ts';

/** A revoked key stops working within 30 s on every instance. */
const CACHED_FOR = 25 * SECOND;

/** The id is part of the hash, so that one item serves both the lookup and the revocation. */
const idOf = (hash: string) => hash.slice(0, 20);

const keyView = ({ id, role, solverId, name, createdAt }: ApiKey): KeyAnswer => ({
  id,
  role,
  solverId: solverId ?? null,
  name: name ?? null,
  createdAt: iso(createdAt),
});

export async function findKey(context: Context, secret: string): Promise<ApiKey | undefined> {
  const hash = hashOf(secret);
  const key = await findKeyById(context, idOf(hash));
  return key?.hash === hash ? key : undefined;
}

export async function findKeyById(context: Context, id: string): Promise<ApiKey | undefined> {
  const now = context.clock.now();
  const cached = context.keyCache.get(id);
  if (cached && now - cached.readAt < CACHED_FOR) return cached.key;
  const key = await getOne(context, apiKeys, { id });
  if (key) context.keyCache.set(id, { key, readAt: now });
  else context.keyCache.delete(id);
  return key;
}

/** `operator` is absent when a solver makes its own key. A `secret` that is a key already stays as it is. */
export function createKey(
  context: Context,
  wanted: Pick<ApiKey, 'role' | 'solverId' | 'name'>,
  operator: Operator | undefined,
  secret = `fw_${newSecret()}`,
): Promise<KeyAnswer & { key: string }> {
  const hash = hashOf(secret);
  const id = idOf(hash);
  const { role, solverId, name } = wanted;
  return transact(context, (tx) => {
    const existing = tx.get(apiKeys, { id });
    if (existing) return { ...keyView(existing), key: secret };
    const key = { id, hash, role, solverId, name, createdAt: tx.now };
    tx.put(apiKeys, key);
    if (solverId !== undefined) track(tx, solverId);
    if (operator) audit(context, tx, operator, 'key.create', { solverId, id, role, name });
    return { ...keyView(key), key: secret };
  });
}

/** A solver can revoke only its own keys. */
export async function revokeKey(context: Context, id: string, by: Operator | { solverId: string }): Promise<void> {
  await transact(context, (tx) => {
    const key = tx.get(apiKeys, { id });
    if (!key || ('solverId' in by && key.solverId !== by.solverId)) throw new Refusal(404, 'id: there is no such key');
    tx.delete(apiKeys, key);
    if ('key' in by)
      audit(context, tx, by, 'key.revoke', { solverId: key.solverId, id, role: key.role, name: key.name });
  });
  context.keyCache.delete(id);
}

/** All keys, or one solver's. */
export async function listKeys(context: Context, request: PageRequest, solverId?: string): Promise<Page<KeyAnswer>> {
  const range = solverId === undefined ? inIndex('list', KEYS) : inIndex('sparse', keysOf(solverId));
  return mapPage(await getPage(context, apiKeys, range, request), keyView);
}
