import * as z from 'zod';
import { address } from './address.ts';
import { instant, text } from './answer-fields.ts';
import { chain, chainOrName } from './chain.ts';
import { identityAnswer } from './identity-answer.ts';
import { optional } from './parse.ts';
import { note } from './scalars.ts';
import { httpUrl } from './webhooks.ts';

export const unregisterRequest = z.object({ account: address, chain });

export const signedClaim = unregisterRequest.extend({ signature: z.string().trim().max(65_536) });

export const registerForm = signedClaim.extend({ chain: chainOrName, message: z.string().max(2000) });
export type RegisterForm = z.output<typeof registerForm>;

/** The other fields are checked later, since an attempt must use up the message even if they are malformed. */
export const registerRequest = z.object({
  message: z.string().max(2000),
  account: z.unknown().optional().describe('required: the address'),
  chain: z.unknown().optional().describe('required: its chain'),
  signature: z.unknown().optional().describe('required: hex on EVM, base58 on Solana'),
});
export type RegisterRequest = z.output<typeof registerRequest>;

export const successAnswer = z.object({ success: z.literal(true) });

export const rpcRequest = z.strictObject({ url: httpUrl, note: optional(note) });
export const rpcAnswer = z.object({
  chain: z.string(),
  setAt: instant,
});

/** LI.FI's schema, field for field: a client that was generated from it refuses any other. */
export const ownIdentityAnswer = identityAnswer.omit({ chain: true }).extend({
  solverId: z.number().describe('your id if it is all digits, or else a stable number made from it'),
});
export type OwnIdentityAnswer = z.infer<typeof ownIdentityAnswer>;

export const unownedAnswer = z.object({
  address: z.string(),
  chain: z.string(),
  orderId: z.string(),
  quotedBy: text.describe('the solver whose quote that order was built from'),
  namedInQuote: z.boolean().describe("whether that quote named this address as the solver's"),
  filledFor: text.describe('the solver whose order it is, if this address filled it and counted as someone else'),
  seenAt: instant.describe('its latest appearance, to within an hour'),
});
export type UnownedAnswer = z.infer<typeof unownedAnswer>;
