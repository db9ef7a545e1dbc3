/** What only the operator's pages have. */
export const OPERATOR_STYLES = `
/* The operator's tabs do not fit beside the brand, so they get a row of their own. */
.masthead:has(.role) .column { flex-wrap: wrap; }
.masthead:has(.role) .tabs { order: 1; width: 100%; }
.masthead:has(.role) .tabs a { padding-block: 0.375rem 0.625rem; }
#settings form { max-width: none; }
#settings form > .field { max-width: 44rem; }
#settings td input { display: block; max-width: 9rem; height: 2rem; margin-bottom: 0.125rem; }
/* Each section has a table of its own, and their columns must line up. */
@media (min-width: 46.01rem) {
  #settings table { table-layout: fixed; }
  #settings th:first-child { width: 42%; }
  #settings th:last-child { width: 27%; }
}
.top { display: flex; flex-wrap: wrap; align-items: end; justify-content: space-between; gap: 0.5rem 2rem; }
.top .find { flex: 0 1 28rem; }
.find.inline:not(.filters) { display: flex; align-items: end; }
.find.inline button { min-width: 0; margin-top: 0; }
.few { display: inline-flex; flex-wrap: wrap; align-items: baseline; gap: 0.25rem 0.75rem; }
.few .badge { white-space: normal; }
td a.address code { white-space: normal; }
.rows { display: grid; padding: 0; font-size: 0.875rem; list-style: none; }
.rows li { display: grid; grid-template-columns: 11rem minmax(0, 1fr); align-items: baseline; gap: 0.125rem 1rem; padding-block: 0.4375rem; border-top: 1px solid var(--line); }
.rows li:last-child { padding-bottom: 0; }
.rows.chains li { grid-template-columns: 10rem 14rem minmax(0, 1fr); }
.rows.chains a { font-weight: 600; }
.rows.feed li { grid-template-columns: minmax(0, 1fr) auto; }
.feed .detail { grid-column: 1 / -1; }
.strip { display: grid; gap: 0.25rem; padding: 0; color: var(--muted); font-size: 0.8125rem; list-style: none; }
.strip li { display: flex; align-items: center; gap: 0.5rem; }
.strip time { flex: 0 0 2.5rem; }
.strip svg { flex: 1; width: 0; height: 1.125rem; }
.strip path { fill: var(--cell); }
.strip .dry { --cell: var(--calm-wash); }
.strip .dark { --cell: var(--edge); }
.strip .filled { --cell: var(--fills); }
.strip .failed { --cell: var(--bad); }
.strip .scale { padding-left: 3rem; gap: 0; }
.strip .scale span { flex: 1; }
.strip .legend { flex-wrap: wrap; gap: 0 1rem; }
.strip .legend span::before { content: '■ '; color: var(--cell); }

.totals { grid-template-columns: repeat(4, minmax(0, 1fr)); padding-block: 0.75rem; }
.totals a { color: inherit; text-decoration: none; }
.totals a:hover { text-decoration: underline; }

@media (max-width: 46rem) {
  #settings td:first-child { display: block; }
  #settings td:first-child::before { content: none; }
  .top .find { flex-basis: 100%; }
  .totals { grid-template-columns: repeat(4, auto); gap: 0.5rem; }
  .totals .stat strong { font-size: 1.25rem; }
  .rows li { grid-template-columns: minmax(0, 1fr); }
  .rows.chains li { grid-template-columns: minmax(0, 1fr) auto; }
  .rows.chains .muted { grid-column: 1 / -1; }
}
`;
