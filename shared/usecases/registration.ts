import { parse } from '../contract/parse.ts';
import { type RegisterRequest, signedClaim } from '../contract/registration.ts';
import { iso } from '../contract/time.ts';
import { Refusal } from '../errors.ts';
import { checkSignature } from '../outbound/signatures.ts';
import { DAY } from '../rules/time.ts';
import { registrationMessages } from '../store/kinds/registration-messages.ts';
import { rpcEndpoints } from '../store/kinds/rpc-endpoints.ts';
import { getOne } from '../store/read.ts';
import { transact } from '../store/transact.ts';
import { type Claim, claimAddress } from './addresses.ts';
import type { Context, PortalContext } from './context.ts';
import { hashOf, newSecret } from './keys.ts';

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

/** An attempt uses up the message whatever its result. A 503 is no result, and the same request can be sent again. */
export async function register(context: Context, solverId: string, request: RegisterRequest): Promise<void> {
  const issued = idOf(solverId, request.message);
  const unknown = new Refusal(400, 'message: is unknown, used or expired; ask for a new one');
  if (!(await isMessageUnused(context, solverId, request.message))) throw unknown;

  const claim = await provenClaim(context, request).catch((error) => {
    if (error instanceof Refusal && error.status !== 503) return error;
    throw error;
  });
  const result = await transact(context, (tx) => {
    if (!tx.get(registrationMessages, issued)) return unknown;
    tx.delete(registrationMessages, issued);
    return claim instanceof Refusal ? claim : claimAddress(context, tx, solverId, claim);
  });
  if (result instanceof Refusal) throw result;
}

async function provenClaim(context: Context, request: RegisterRequest): Promise<Claim> {
  const claim = parse(signedClaim, request);
  const rpcUrl = async () => (await getOne(context, rpcEndpoints, { chain: claim.chain }))?.url;
  await checkSignature({ ...claim, message: request.message }, rpcUrl);
  return claim;
}
