/** Cards, badges, lists and tables. */
export const PART_STYLES = `
.heading { display: grid; gap: 0.375rem; margin-bottom: 0.25rem; }
.title { display: flex; flex-wrap: wrap; align-items: center; gap: 0.25rem 0.75rem; }
.card {
  display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 1rem; padding: 1.25rem;
  background: var(--surface); border: 1px solid var(--line); border-radius: 0.625rem;
}
.card > header { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 0.125rem 1rem; }
.card > header > a, .card > header > p { font-size: 0.875rem; }
.card > header > p { width: 100%; }
.stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 0.5rem; font-size: 0.875rem; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); gap: 1rem; }
.note { padding: 0.75rem 1rem; background: var(--wash); border-radius: 0.5rem; color: var(--tone); font-weight: 500; }
.note a { color: inherit; }
.badges { display: inline-flex; flex-wrap: wrap; gap: 0.25rem; }
.badge {
  display: inline-block; padding: 0.0625rem 0.5625rem; background: var(--wash); border-radius: 1rem;
  color: var(--tone); font-size: 0.8125rem; font-weight: 600; white-space: nowrap;
}
.empty { padding: 1.25rem; border: 1px dashed var(--line); border-radius: 0.5rem; color: var(--muted); text-align: center; }
.links { display: flex; flex-wrap: wrap; gap: 0.5rem 1.5rem; font-size: 0.875rem; }
.steps { display: grid; gap: 0.5rem; padding-left: 1.25rem; }
.choices { display: grid; gap: 1rem; padding: 0; }
.choices li { display: flex; align-items: center; justify-content: space-between; gap: 1rem; }
.copyable { display: block; padding: 0.75rem 1rem; background: var(--calm-wash); border-radius: 0.5rem; user-select: all; }
.stats { display: grid; grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)); gap: 1rem; }
.stat { display: grid; align-content: start; font-size: 0.8125rem; }
.stat strong { display: flex; align-items: center; min-height: 2.25rem; font-size: 1.5rem; letter-spacing: -0.02em; }
.stat .badge { letter-spacing: 0; }
.facts { display: grid; gap: 0.5rem; font-size: 0.875rem; }
.facts div { display: grid; grid-template-columns: 7rem minmax(0, 1fr); align-items: baseline; gap: 0.75rem; }
.facts dt { color: var(--muted); }
.meter { display: block; width: 100%; max-width: 10rem; height: 5px; margin-top: 0.25rem; background: var(--line); border-radius: 3px; fill: var(--tone); }
summary { width: fit-content; color: var(--accent); font-size: 0.875rem; cursor: pointer; }
details[open] summary { margin-bottom: 0.75rem; }

table { width: 100%; border-collapse: collapse; font-size: 0.875rem; }
th, td { padding: 0.625rem 1.25rem 0.625rem 0; text-align: left; vertical-align: baseline; }
th:last-child, td:last-child { padding-right: 0; }
td > div { min-width: 5rem; }
td a code { white-space: nowrap; }
thead th { padding-block: 0 0.5rem; color: var(--muted); font-size: 0.8125rem; font-weight: 500; white-space: nowrap; }
thead td { padding: 0; }
tbody tr { border-top: 1px solid var(--line); }
tbody tr:last-child > * { padding-bottom: 0; }
td[data-label=''] form { justify-items: end; }
/* An id is shown whole, so that it can be searched for and copied. A hash takes two lines. */
.id, td a .id { display: block; width: fit-content; max-width: 33.5ch; white-space: normal; word-break: break-all; text-decoration: inherit; }
.prose { display: block; max-width: 26rem; color: var(--muted); }
.pager { display: flex; gap: 1.5rem; padding-top: 0.75rem; border-top: 1px solid var(--line); font-size: 0.875rem; }
.pager [rel='next'] { margin-left: auto; }

@media (min-width: 56.01rem) {
  td a .id { width: max-content; }
}
@media (max-width: 56rem) {
  .stacking, .stacking tbody, .stacking tr { display: block; }
  .stacking thead { display: none; }
  .stacking tr { padding-block: 0.625rem; }
  .stacking:first-child tr:first-child { padding-top: 0; border-top: 0; }
  .stacking tr:last-child { padding-bottom: 0; }
  .stacking td { display: grid; grid-template-columns: 5.25rem minmax(0, 1fr); align-items: baseline; gap: 0.5rem; padding: 0.125rem 0; }
  .stacking td::before { content: attr(data-label); color: var(--muted); font-size: 0.8125rem; }
  .stacking td:has(> div:empty) { display: none; }
  td a code { white-space: normal; }
  td[data-label=''] form { justify-items: start; }
}
@media (max-width: 46rem) {
  .card { padding: 1rem; }
}
`;
