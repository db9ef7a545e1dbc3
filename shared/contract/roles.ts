export const ROLES = ['operator', 'venue', 'solver'] as const;
export type Role = (typeof ROLES)[number];

/** An operator may call the venue's routes too. */
export const mayActAs = (role: Role, needed: Role): boolean =>
  role === needed || (role === 'operator' && needed === 'venue');
