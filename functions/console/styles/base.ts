/** Colours, type, and the frame around every page. */
export const BASE_STYLES = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --surface: #fff; --line: #e1e4ea; --edge: #858d9c; --text: #1b2230; --muted: #596275;
  --accent: #2453c9; --on-accent: #fff; --fills: #7ba3e8; --other: #ced3dc;
  --good: #17693f; --good-wash: #e6f5ec; --bad: #b3261e; --bad-wash: #fdeeec;
  --warn: #855000; --warn-wash: #fdf3dc; --calm: #4d566a; --calm-wash: #eceef3;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101319; --surface: #181c25; --line: #2a303d; --edge: #697388; --text: #e5e8ef; --muted: #9ba4b6;
    --accent: #8fb0ff; --on-accent: #101319; --fills: #4569ad; --other: #444c5d;
    --good: #6fd39c; --good-wash: #15291f; --bad: #ff948a; --bad-wash: #311b1c;
    --warn: #f0c060; --warn-wash: #2e2513; --calm: #b0b8c8; --calm-wash: #242a37;
  }
}
.good { --tone: var(--good); --wash: var(--good-wash); }
.bad { --tone: var(--bad); --wash: var(--bad-wash); }
.warn { --tone: var(--warn); --wash: var(--warn-wash); }
.calm { --tone: var(--calm); --wash: var(--calm-wash); }

* { box-sizing: border-box; margin: 0; }
[hidden] { display: none !important; }
body {
  background: var(--page); color: var(--text); overflow-wrap: anywhere;
  font: 0.9375rem/1.5 Inter, system-ui, sans-serif; font-variant-ligatures: no-contextual;
}
h1 { font-size: 1.5rem; line-height: 1.25; letter-spacing: -0.02em; font-weight: 650; }
h2 { font-size: 1rem; font-weight: 650; }
h3 { font-size: 0.9375rem; font-weight: 600; }
strong, .strong { font-weight: 600; }
a { color: var(--accent); text-underline-offset: 0.2em; text-decoration-thickness: 1px; }
code { font: 0.8125rem/1.5 ui-monospace, 'SF Mono', Menlo, Consolas, 'Liberation Mono', monospace; }
time { white-space: nowrap; font-variant-numeric: tabular-nums; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
.muted { color: var(--muted); font-weight: 400; }
.caution { color: var(--warn); }
.whole { white-space: nowrap; }
.detail { display: block; color: var(--muted); font-size: 0.8125rem; font-weight: 400; }
.typed { white-space: pre-line; unicode-bidi: isolate; }

.column { max-width: 70rem; margin-inline: auto; padding-inline: 1.5rem; }
.skip { position: absolute; top: -4rem; left: 0.5rem; padding: 0.5rem 1rem; background: var(--surface); }
.skip:focus { top: 0.5rem; }
.masthead { background: var(--surface); border-bottom: 1px solid var(--line); }
.masthead .column { display: flex; align-items: center; gap: 0 2rem; }
.brand {
  display: flex; flex: none; align-items: center; gap: 0.5rem; min-height: 3.5rem;
  color: inherit; font-weight: 650; text-decoration: none;
}
.role { color: var(--muted); font-weight: 400; }
.who { display: flex; flex: 1; align-items: center; justify-content: end; gap: 0.75rem; min-width: 0; font-size: 0.875rem; }
.who bdi { overflow: hidden; color: var(--muted); text-overflow: ellipsis; white-space: nowrap; }
.switch { display: flex; align-items: center; gap: 0.5rem; min-width: 0; padding-block: 0.5rem; text-decoration: none; white-space: nowrap; }
.switch::after { content: ''; flex: none; border: 0.3rem solid transparent; border-top-color: currentColor; border-bottom: 0; }
.tabs { display: flex; flex-wrap: wrap; gap: 0 1.5rem; }
.tabs a {
  padding: 1rem 0 calc(1rem - 1px); margin-bottom: -1px; border-bottom: 2px solid transparent;
  color: var(--muted); font-weight: 500; text-decoration: none; white-space: nowrap;
}
.tabs a:hover { color: var(--text); }
.tabs [aria-current] { border-color: var(--accent); color: var(--text); }
.section-bar { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 2rem; padding-top: 0.75rem; }
.section-bar bdi { font-weight: 650; }
.section-bar .tabs a { padding-block: 0.5rem; font-size: 0.875rem; }
main { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1rem; padding-top: 1.75rem; }
main.narrow { max-width: 29rem; padding-top: clamp(2rem, 10vh, 6rem); }
footer { display: flex; flex-wrap: wrap; justify-content: center; gap: 0 1.25rem; padding-block: 2rem; font-size: 0.8125rem; }
footer, footer a { color: var(--muted); }

@media (max-width: 60rem) {
  .masthead .column { flex-wrap: wrap; gap: 0 1rem; }
  .masthead .tabs { order: 1; width: 100%; }
  .masthead .tabs a { padding-block: 0.625rem; }
}
@media (max-width: 46rem) {
  .column { padding-inline: 0.875rem; }
  .tabs { gap: 0 0.75rem; font-size: 0.875rem; }
  .who { gap: 0.25rem; }
  .switch bdi { color: inherit; }
  .switch span { display: none; }
  main { padding-top: 1.25rem; }
}
`;
