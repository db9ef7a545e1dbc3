import { createHash } from 'node:crypto';
import { parse } from '../../contract/parse.ts';
import {
  type OwnIdentityAnswer,
  type RegisterForm,
  type RegisterRequest,
  signedClaim,
} from '../../contract/registration.ts';
import { iso } from '../../contract/time.ts';
import { Refusal } from '../../errors.ts';
import { checkSignature } from '../../outbound/signatures.ts';
import { DAY } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { registrationMessages } from '../../store/kinds/registration-messages.ts';
import { rpcEndpoints } from '../../store/kinds/rpc-endpoints.ts';
import { getOne } from '../../store/read.ts';
import { transact } from '../../store/transact.ts';
import type { Context, PortalContext } from '../context.ts';
import { hashOf, newSecret } from '../secrets.ts';
import { claimAddress, listAddresses } from './addresses.ts';

/** One line, so that no terminal or editor on the way to the wallet changes its line ends. */
export async function issueMessage(context: PortalContext, solverId: string): Promise<string> {
  const expiresAt = context.clock.now() + DAY;
  const message =
    `Register the signing address for solver ${solverId} with Fillwatch at ${context.site.url} ` +
    `(nonce ${newSecret()}, valid until ${iso(expiresAt)})`;
  await transact(context, (tx) => tx.create(registrationMessages, { ...idOf(solverId, message), expiresAt }));
  return message;
}

const idOf = (solverId: string, message: string) => ({ solverId, hash: hashOf(message.trim()) });

export const isMessageUnused = async (context: Context, solverId: string, message: string): Promise<boolean> =>
  (await getOne(context, registrationMessages, idOf(solverId, message))) !== undefined;

const unknownMessage = () => new Refusal(400, 'message: is unknown, used or expired; ask for a new one');

/** An attempt uses up the message whatever its result. A 503 is no result, and the same request can be sent again. */
export async function register(context: Context, solverId: string, request: RegisterRequest): Promise<void> {
  const { message } = request;
  if (!(await isMessageUnused(context, solverId, message))) throw unknownMessage();
  try {
    await claimSigned(context, solverId, { ...parse(signedClaim, request), message });
  } catch (error) {
    if (error instanceof Refusal && error.status !== 503)
      await transact(context, (tx) => useMessage(tx, solverId, message));
    throw error;
  }
}

/** In a form, only success uses up the message, so that a slip such as the wrong chain costs no new signature. */
export async function registerByForm(context: Context, solverId: string, form: RegisterForm): Promise<void> {
  if (!(await isMessageUnused(context, solverId, form.message))) throw unknownMessage();
  await claimSigned(context, solverId, form);
}

async function claimSigned(context: Context, solverId: string, signed: RegisterForm): Promise<void> {
  await checkSignature(signed, async () => (await getOne(context, rpcEndpoints, { chain: signed.chain }))?.url);
  await transact(context, (tx) => {
    useMessage(tx, solverId, signed.message);
    claimAddress(context, tx, solverId, signed);
  });
}

function useMessage(tx: Tx, solverId: string, message: string): void {
  const issued = idOf(solverId, message);
  if (!tx.get(registrationMessages, issued)) throw unknownMessage();
  tx.delete(registrationMessages, issued);
}

/** LI.FI's solver ids are numbers. Any other id is hashed to one that fits a signed 32-bit integer. */
const numberOf = (solverId: string): number =>
  /^\d+$/.test(solverId) && Number.isSafeInteger(Number(solverId))
    ? Number(solverId)
    : createHash('sha256').update(solverId).digest().readUInt32BE() >>> 1;

export const listIdentities = async (context: Context, solverId: string): Promise<OwnIdentityAnswer[]> =>
  (await listAddresses(context, solverId)).map(({ id, address, createdAt, updatedAt }) => ({
    id,
    address,
    solverId: numberOf(solverId),
    createdAt,
    updatedAt,
  }));
