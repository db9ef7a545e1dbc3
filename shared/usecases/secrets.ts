import { createHash, randomBytes } from 'node:crypto';

/** Secrets here are 256 random bits, so a fast hash is as safe as a slow one. */
export const hashOf = (secret: string): string => createHash('sha256').update(secret).digest('hex');

export const newSecret = (): string => randomBytes(32).toString('base64url');
