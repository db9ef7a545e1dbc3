import type * as z from 'zod';
import type { Role } from '../../shared/contract/roles.ts';
import type { ApiKey } from '../../shared/store/kinds/keys.ts';
import type { Context } from '../../shared/usecases/context.ts';

export interface Call<C, Params, Query, Body> {
  context: C;
  key: ApiKey;
  params: Params;
  query: Query;
  body: Body;
}

/** One route. Its schemas validate the request, type the handler, and make up the OpenAPI document. */
interface Definition<C extends Context, Params = unknown, Query = unknown, Body = unknown, Answer = unknown> {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** With OpenAPI's `{name}` parameters. */
  path: string;
  summary: string;
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** Absent: 204, with no body. */
  answer?: z.ZodType<Answer>;
  status?: 201;
  /** The answer carries an ETag, and is 304 to a caller who has it already. */
  etag?: true;
  handle: (call: Call<C, Params, Query, Body>) => Promise<NoInfer<Answer>>;
}

export type Endpoint<C extends Context> = Definition<C> & { role: Role };

/** Gives a function that defines one role's endpoints on a context, each handler typed by its own schemas. */
export const endpointsOn =
  <C extends Context>(role: Role) =>
  <Params, Query, Body, Answer = void>(definition: Definition<C, Params, Query, Body, Answer>): Endpoint<C> =>
    ({ role, ...definition }) as Endpoint<C>;

/** The solver whose key made a call. Only routes of the solver role may ask. */
export function solverOfKey(key: ApiKey): string {
  if (key.solverId === undefined) throw new Error(`The ${key.role} key ${key.id} belongs to no solver`);
  return key.solverId;
}
