/** What keeps an order or a swap from counting against its solver, if it would otherwise be a miss. */
export type Excuse = { type: 'operator' } | { type: 'blackout' } | { type: 'incident'; id: string };

export const BY_OPERATOR: Excuse = { type: 'operator' };

/** Answers and stored items name an excuse by one string: its incident's id, or else its type. */
export const nameOfExcuse = (excuse: Excuse): string => (excuse.type === 'incident' ? excuse.id : excuse.type);

export const excuseNamed = (name: string): Excuse =>
  name === 'operator' || name === 'blackout' ? { type: name } : { type: 'incident', id: name };
