export const FORM_STYLES = `
form { display: grid; justify-items: start; gap: 1rem; max-width: 44rem; }
.row { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(13rem, 100%), 1fr)); align-items: start; gap: 1rem; width: 100%; }
.field { display: grid; grid-template-columns: minmax(0, 1fr); gap: 0.25rem; width: 100%; font-size: 0.875rem; }
.label { font-weight: 500; }
.hint, .error { color: var(--muted); font-size: 0.8125rem; }
.error { color: var(--bad); font-weight: 500; }
input, select {
  width: 100%; height: 2.375rem; padding: 0 0.625rem; background: var(--surface); border: 1px solid var(--edge);
  border-radius: 0.375rem; color: inherit; font: inherit;
}
[aria-invalid] { border-color: var(--bad); outline-color: var(--bad); }
button, .button {
  display: inline-flex; align-items: center; justify-content: center; min-height: 2.375rem; padding: 0 1rem;
  background: none; border: 1px solid transparent; border-radius: 0.375rem; color: inherit; cursor: pointer;
  font: inherit; font-size: 0.875rem; font-weight: 550; text-decoration: none; white-space: nowrap;
}
.primary { background: var(--accent); color: var(--on-accent); }
.primary:hover, .grave:hover { filter: brightness(1.1); }
.plain { border-color: var(--edge); }
.plain:hover, .quiet:hover { background: var(--calm-wash); }
.quiet { padding: 0 0.5rem; }
.danger { min-height: 2rem; padding: 0 0.75rem; border-color: var(--line); color: var(--bad); }
.danger:hover { background: var(--bad-wash); }
.grave { background: var(--bad); color: var(--on-accent); }
.buttons { display: flex; flex-wrap: wrap; gap: 0.75rem; }
.buttons button { min-height: 2.375rem; white-space: normal; }
button:disabled { opacity: 0.6; cursor: progress; }
/* The second half of a double click must not answer the question that the first half brought up. */
.question button { animation: deaf 0.6s; }
@keyframes deaf { from, to { pointer-events: none; } }
.narrow .card > form button { width: 100%; }
.inline { display: flex; align-items: start; gap: 0.75rem; max-width: 36rem; }
.inline .field { flex: 1; min-width: 0; }
/* Level with the input, under its label. */
.inline button { min-width: 7.75rem; margin-top: 1.5625rem; }
.search { max-width: 46.25rem; }
.search button { min-width: 0; }
.filters { display: flex; flex-wrap: wrap; align-items: end; gap: 0.75rem; max-width: none; }
/* The note at the top of the page says it, and here it would push the field out of line. */
.filters .error { display: none; }
.filters > .hint { width: 100%; }
.filters .field { flex: 1 1 7.5rem; max-width: 11rem; }

@media (max-width: 46rem) {
  /* Under 16px, iOS zooms in on a field. */
  input, select { font-size: 1rem; }
  .inline:not(.search) { display: grid; gap: 0.5rem; }
  .inline:not(.search) button { margin-top: 0; }
}
`;
