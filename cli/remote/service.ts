import { FillwatchError } from '../../shared/client/error.ts';
import { Connection } from '../../shared/client/http.ts';
import { type PageQuery, pathPart } from '../../shared/client/queries.ts';
import type { List } from '../../shared/contract/lists.ts';
import { Refusal } from '../../shared/errors.ts';
import { wholeNumber } from '../terminal/options.ts';
import { type Format, remark, show } from '../terminal/output.ts';
import { type Columns, table } from '../terminal/tables.ts';

export interface Remote extends Format {
  url?: string;
}
export interface Listing extends Remote {
  limit: string;
}
export interface Noted extends Remote {
  note?: string;
}

/** Where a command looks for its key after FILLWATCH_API_KEY: the least powerful that will do comes first. */
const VARIABLES = {
  operator: ['OPERATOR_API_KEY'],
  venue: ['VENUE_API_KEY', 'OPERATOR_API_KEY'],
  solver: ['SOLVER_API_KEY'],
  anyone: ['VENUE_API_KEY', 'OPERATOR_API_KEY', 'SOLVER_API_KEY'],
};

/** Keys come only from the environment: arguments show in process lists and shell histories. */
export function connect(
  { url = process.env.FILLWATCH_URL }: Remote,
  role: keyof typeof VARIABLES,
  hint = '',
): Connection {
  if (!url) throw new Refusal(400, "Set FILLWATCH_URL, or give --url, to the service's address.");
  const variables = ['FILLWATCH_API_KEY', ...VARIABLES[role]];
  const key = variables.map((name) => process.env[name]?.trim()).find(Boolean);
  if (!key) throw new Refusal(401, `Set ${variables.join(' or ')} to a key of ${url}.${hint && ` ${hint}`}`);
  return new Connection({ url, key });
}

/** Calls an operator's route. */
export const admin = <Answer>(options: Remote, ...[method, route, call]: Parameters<Connection['call']>) =>
  connect(options, 'operator').call<Answer>(method, `/api/v1/admin${route}`, call);

/** A path whose parameters are encoded. */
export const path = (parts: TemplateStringsArray, ...ids: string[]): string =>
  String.raw({ raw: parts }, ...ids.map(pathPart));

export const refusedWith = (error: unknown, status: number): error is FillwatchError =>
  error instanceof FillwatchError && error.status === status;

/** An answer that damage kept something out of is incomplete: the command says so, and exits with 1. */
export function reportDamaged(items: readonly string[] = []): void {
  for (const name of items) {
    remark(`Something is left out, because the stored item ${name} is damaged. An operator can run: fillwatch mend`);
    process.exitCode = 1;
  }
}

export function itemsOf<Item>({ data, damaged }: List<Item>): Item[] {
  reportDamaged(damaged);
  return data;
}

export const PAGE_SIZE = 200;

/** The first `--limit` items of a list, across pages. */
export async function firstItems<Item>(
  options: Listing,
  read: (page: PageQuery) => Promise<List<Item>>,
): Promise<Item[]> {
  const limit =
    options.limit === 'all' ? Number.POSITIVE_INFINITY : wholeNumber('--limit', options.limit, 1, 1_000_000);
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await read({ limit: Math.min(PAGE_SIZE, limit - items.length), cursor });
    items.push(...itemsOf(page));
    cursor = page.nextCursor ?? undefined;
  } while (cursor && items.length < limit);
  if (cursor) remark(`Showing the first ${limit}. For more, raise --limit or give --limit all.`);
  return items;
}

export const adminList = <Item>(options: Listing, route: string): Promise<Item[]> =>
  firstItems(options, (query) => admin<List<Item>>(options, 'GET', route, { query }));

/** A command that shows one of an operator's lists as a table. */
export const listCommand =
  <Item>(route: string, columns: Columns<Item>) =>
  async (options: Listing): Promise<void> =>
    show(options, await adminList<Item>(options, route), (items) => table(items, columns));
