import type { Context as Exchange } from 'hono';
import type { Child } from 'hono/jsx';
import type * as z from 'zod';
import { parse } from '../../../shared/contract/parse.ts';
import type { Account } from '../../../shared/store/kinds/accounts.ts';
import type { ApiKey } from '../../../shared/store/kinds/keys.ts';
import type { SignedIn } from '../../../shared/usecases/access/sessions.ts';
import type { PortalContext } from '../../../shared/usecases/context.ts';
import type { AppEnv } from '../../http/app.ts';
import { leaveResult, type Result } from './cookies.ts';
import { withQuery } from './paths.ts';

/** Fields of a form or a query. An empty one is absent. */
export type Values = Record<string, string | undefined>;

export interface Visit {
  context: PortalContext;
  exchange: Exchange<AppEnv>;
  now: number;
  query: Values;
  /** What was posted, without the name of the action. */
  form: Values;
  /** The form's action, if one was posted. */
  action?: string;
  /** The visitor has been asked about this action, and said yes. */
  isConfirmed: boolean;
  /** Mail is kept for the operator to read, and not sent. */
  hasInbox: boolean;
}

/** A look at one solver's record, by that solver or by an operator. */
export interface RecordVisit extends Visit {
  solverId: string;
  /** The path of its Reputation page, under which its other pages lie. */
  base: string;
}

export interface SolverVisit extends RecordVisit, SignedIn {
  /** The other solvers that have its email address. */
  others: readonly Account[];
}

export interface OperatorVisit extends Visit {
  key: ApiKey;
}

export interface InspectionVisit extends RecordVisit, OperatorVisit {
  name: string;
}

export interface Screen {
  title: string;
  body: Child;
}

type Handler<V> = (visit: V) => Promise<Screen | Response>;

export type Actions<V> = Record<string, Handler<V>>;

/** A page, and the actions of its forms. Forms post to their own page, so a refusal shows that page again. */
export interface Route<V> {
  path: string;
  page: Handler<V>;
  actions?: Actions<V>;
}

export const readForm = <Schema extends z.ZodType>({ form }: Visit, schema: Schema) => parse(schema, form, 'form');

export const readQuery = <Schema extends z.ZodType>({ query }: Visit, schema: Schema) => parse(schema, query, 'query');

/** The path of the present page, still percent-encoded. */
export const pathOf = ({ exchange }: Visit): string => new URL(exchange.req.url).pathname.replace(/\/$/, '');

function endAction(visit: Visit, result: Result, path = withQuery(pathOf(visit), visit.query)): Response {
  leaveResult(visit, result);
  return visit.exchange.redirect(path, 303);
}

/** Ends an action: back to the page, or on to another, which says what was done. Reloading then repeats nothing. */
export const done = (visit: Visit, sentence: string, path?: string): Response =>
  endAction(visit, { isDone: true, text: sentence }, path);

/** Ends an action that was tried and did not succeed, through no fault of its form. */
export const notDone = (visit: Visit, sentence: string): Response =>
  endAction(visit, { isDone: false, text: sentence });
