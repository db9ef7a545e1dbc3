import { type PropsWithChildren, useContext } from 'hono/jsx';
import { Refusal } from '../../../shared/errors.ts';
import { Field, RejectionContext } from '../ui/form.tsx';
import { capitalised } from '../ui/format.tsx';
import { withQuery } from '../visit/paths.ts';
import { pathOf, type Values, type Visit } from '../visit/route.ts';

export const ANY = ['', 'Any'] as const;

export const choicesOf = (codes: readonly string[]) => [
  ANY,
  ...codes.map((code) => [code, capitalised(code.replaceAll('_', ' '))] as const),
];

/** `day` is such as 2027-01-04. */
export const dayPath = (base: string, day: string) => withQuery(`${base}/orders`, { from: day, to: day });

/** Without a `max`, a browser's date field accepts a year of six digits. */
const LAST_DAY = '4999-12-31';

const isDay = (text = '') => /^\d{4}-\d\d-\d\d$/.test(text);

/** A query as the API takes it. Date fields send days, which are UTC and count from their start to their end. */
export function withInstants({ from, to, ...rest }: Values): Values {
  if (from && to && isDay(from) && isDay(to) && from > to)
    throw new Refusal(400, `from: is ${from}, which is after ${to}`);
  return { ...rest, from: isDay(from) ? `${from}T00:00:00Z` : from, to: isDay(to) ? `${to}T23:59:59.999Z` : to };
}

export const isFiltered = ({ outcome, reason, chain, segment, from, to }: Values) =>
  Boolean(outcome ?? reason ?? chain ?? segment ?? from ?? to);

export function Filters({
  visit,
  outcomes,
  children,
}: PropsWithChildren<{ visit: Visit; outcomes: readonly string[] }>) {
  const { query } = visit;
  const isRefused = useContext(RejectionContext) !== undefined;
  return (
    <form method="get" class="filters">
      <Field name="outcome" label="Outcome" value={query.outcome} options={choicesOf(outcomes)} />
      {children}
      <Field name="from" label="From" type="date" value={query.from} max={LAST_DAY} required={false} />
      <Field name="to" label="To" type="date" value={query.to} max={LAST_DAY} required={false} />
      <div class="buttons">
        <button type="submit" class="plain">
          Filter
        </button>
        {(isFiltered(query) || isRefused) && (
          <a class="button quiet" href={pathOf(visit)}>
            Clear
          </a>
        )}
      </div>
      {isRefused && <p class="hint">The list below is not filtered.</p>}
    </form>
  );
}
