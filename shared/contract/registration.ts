import * as z from 'zod';
import { address } from './address.ts';
import { count, instant } from './answer-fields.ts';
import { chain, chainOrName } from './chain.ts';
import { optional } from './parse.ts';
import { note } from './scalars.ts';
import { httpUrl } from './webhooks.ts';

export const unregisterRequest = z.object({ account: address, chain });

export const signedClaim = unregisterRequest.extend({ signature: z.string().trim().max(65_536) });

export const registerForm = signedClaim.extend({ chain: chainOrName, message: z.string().max(2000) });
export type RegisterForm = z.output<typeof registerForm>;

/** Only the message is checked at the door, since an attempt uses it up even if the rest is malformed. */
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

export const identityAnswer = z.object({
  id: count,
  address: z.string(),
  chain: z.string(),
  solverId: z.union([z.string(), z.number()]),
  createdAt: instant,
  updatedAt: instant,
});
export type IdentityAnswer = z.infer<typeof identityAnswer>;

/** LI.FI's schema, field for field: a client that was generated from it refuses any other. */
export const ownIdentityAnswer = identityAnswer.omit({ chain: true }).extend({
  solverId: z.number().describe('your id if it is all digits, or else a stable number made from it'),
});
export type OwnIdentityAnswer = z.infer<typeof ownIdentityAnswer>;
