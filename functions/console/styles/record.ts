/** Banners, the chart and the timeline. */
export const RECORD_STYLES = `
.banner {
  display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 0.75rem 2rem;
  padding: 1.125rem 1.25rem; background: var(--wash); border-radius: 0.625rem;
  border: 1px solid color-mix(in srgb, var(--tone) 25%, transparent);
}
.banner > div { display: grid; flex: 1 1 22rem; justify-items: start; gap: 0.25rem; min-width: 0; }
.banner h2 { color: var(--tone); }
.banner h2 code { margin-left: 0.375rem; }
.banner a { font-size: 0.875rem; font-weight: 500; }
.banner .badge { background: var(--surface); }
.banner .lead { font-size: 1.1875rem; font-weight: 550; line-height: 1.35; letter-spacing: -0.01em; }
.banner blockquote { margin-block: 0.25rem; padding-left: 0.75rem; border-left: 3px solid var(--tone); white-space: pre-line; }
.banner .aside { flex: 0 1 auto; gap: 0; color: var(--muted); font-size: 0.8125rem; }
.banner .aside strong { color: var(--text); font-size: 1.1875rem; }

.plot { padding: 0 0.75rem 0 2rem; }
.plot svg { display: block; overflow: visible; }
.chart line { stroke: var(--line); shape-rendering: crispEdges; }
.chart text { fill: var(--muted); font-size: 0.75rem; }
.chart .fills { --ink: var(--fills); }
.chart .misses { --ink: var(--bad); }
.chart .other { --ink: var(--other); }
.chart .mark { --ink: var(--warn); }
.chart rect, .chart circle { fill: var(--ink, transparent); }
.chart .band { fill: var(--warn); opacity: 0.12; }
.chart a[href]:hover .slot { fill: var(--calm-wash); }
.chart figcaption { display: flex; flex-wrap: wrap; gap: 0.25rem 1.25rem; margin-top: 0.625rem; color: var(--muted); font-size: 0.8125rem; }
.key::before { content: ''; display: inline-block; width: 0.625rem; height: 0.625rem; margin-right: 0.375rem; background: var(--ink); border-radius: 2px; }
.key.mark::before { border-radius: 50%; }

.timeline { padding: 0; list-style: none; font-size: 0.875rem; }
.timeline li { position: relative; margin-left: 0.375rem; padding: 0 0 1.125rem 1.375rem; }
.timeline li:last-child { padding-bottom: 0; }
.timeline li:not(:last-child)::before { content: ''; position: absolute; inset: 0.75rem auto -0.75rem -1px; border-left: 2px solid var(--line); }
.timeline li::after {
  content: ''; position: absolute; top: 0.3125rem; left: -0.375rem; box-sizing: border-box; width: 0.75rem; height: 0.75rem;
  background: var(--tone, var(--surface)); border: 2px solid var(--tone, var(--edge)); border-radius: 50%;
}
.timeline .what { display: flex; flex-wrap: wrap; gap: 0 0.625rem; }
`;
