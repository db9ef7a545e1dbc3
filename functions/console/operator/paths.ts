import { OPERATOR, withQuery } from '../visit/paths.ts';

export const SOLVERS = `${OPERATOR}/solvers`;
export const CHAINS = `${OPERATOR}/chains`;
export const READERS = `${CHAINS}/readers`;
export const RESTRICTED = `${OPERATOR}/solvers-out`;
export const INCIDENTS = `${OPERATOR}/incidents`;
export const ADDRESSES = `${OPERATOR}/addresses`;
export const POLICY = `${OPERATOR}/policy`;
export const WEBHOOK = `${OPERATOR}/webhook`;
export const SWITCHES = `${OPERATOR}/switches`;
export const FIND = `${OPERATOR}/find`;

export const chainPath = (chain: string) => `${CHAINS}/${encodeURIComponent(chain)}`;
export const incidentPath = (id: string) => `${INCIDENTS}/${encodeURIComponent(id)}`;
export const addressPath = (account: string) => withQuery(`${OPERATOR}/address`, { account });
export const findPath = (id: string) => withQuery(FIND, { id });
