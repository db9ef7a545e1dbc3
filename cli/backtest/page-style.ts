// Fills and misses are blue and orange, which stay apart for colour-blind readers.
export const STYLE = `
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #19202b; --quiet: #586273; --line: #dde1e8;
  --track: #f0f2f5; --fills: #6b9fdc; --misses: #e2571e; --other: #c3c9d3; --whole: #45307f; --chain: #a08ad8; --trial: #d9d0f0 }
@media (prefers-color-scheme: dark) {
  :root { --page: #11151b; --card: #1a2029; --ink: #e7eaf0; --quiet: #9da7b6; --line: #313a48; --track: #232b36;
    --fills: #4a7fbd; --misses: #ff8148; --other: #586273; --whole: #d3c2ff; --chain: #8569d0; --trial: #443a66 }
}
* { box-sizing: border-box; print-color-adjust: exact }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
  font-variant-numeric: tabular-nums; overflow-wrap: anywhere }
main { max-width: 1240px; margin: auto; padding: 32px 24px 48px }
h1, h2, h3, h4, p, dl, dd { margin: 0 }
h1 { font-size: 28px; line-height: 1.25 }
h2 { font-size: 19px; margin: 32px 0 4px }
h3 { font-size: 16px; margin-bottom: 10px }
h4 { font-size: 13px; font-weight: 500 }
small { font-size: 13px; font-weight: 400; color: var(--quiet); margin-left: 8px }
.brand { font-weight: 600; color: var(--whole) }
.quiet, dt, th, summary, .settings { color: var(--quiet) }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 16px 20px; break-inside: avoid }
.card h2 { margin: 0 0 10px }
.policies { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 360px), 1fr)); gap: 14px; margin-top: 22px }
.totals { display: grid; grid-template-columns: 1fr 1fr; gap: 14px 24px; font-size: 13px }
.totals strong { font-size: 28px; line-height: 1.2 }
.wide { grid-column: 1 / -1 }
.warnings { margin: 18px 0 }
.warnings section { border-left: 4px solid var(--misses); padding: 10px 16px 6px; background: var(--card) }
.warnings h2 { margin: 0 }
.doubt { margin: -4px 0 10px; padding-left: 10px; border-left: 4px solid var(--misses); font-size: 13px }
.totals b { font-size: 16px }
.meter { display: block; height: 6px; margin-top: 4px; border-radius: 3px; background: var(--track); overflow: hidden }
.meter i { display: block; height: 100% }
.settings { display: flex; flex-wrap: wrap; gap: 6px; margin-top: 14px; font-size: 13px }
code { background: var(--track); color: var(--ink); border-radius: 4px; padding: 1px 6px; font-size: 12px }
.changed { font-weight: 700 }
.sum { display: block; color: var(--quiet) }
.footnote { margin-top: 8px; font-size: 13px }
.legend { display: flex; flex-wrap: wrap; gap: 4px 18px; padding: 10px 0; font-size: 13px; background: var(--page);
  position: sticky; top: 0; z-index: 1 }
.legend i { display: inline-block; width: 12px; height: 12px; margin-right: 6px; border-radius: 2px; vertical-align: -1px }
.fills { background: var(--fills); fill: var(--fills) }
.misses { background: var(--misses); fill: var(--misses) }
.other { background: var(--other); fill: var(--other) }
.whole { background: var(--whole); fill: var(--whole) }
.chain { background: var(--chain); fill: var(--chain) }
.trial { background: var(--trial); fill: var(--trial) }
.solver { margin-bottom: 12px }
.row { display: grid; grid-template-columns: 90px minmax(0, 1fr) 430px; gap: 0 14px; align-items: center; margin-bottom: 5px }
.head { align-items: end }
.traffic { display: block; width: 100%; height: 52px }
.track { display: block; width: 100%; height: 28px; background: var(--track) }
.axis { position: relative; height: 18px; font-size: 12px; color: var(--quiet) }
.axis span { position: absolute; transform: translateX(-50%); white-space: nowrap }
.figures { display: grid; grid-template-columns: 52px 1fr 48px 74px 66px; gap: 8px; align-items: end; text-align: right; font-size: 13px }
.head .figures { color: var(--quiet); font-size: 12px; line-height: 1.25 }
summary { cursor: pointer; font-size: 13px }
.scroll { overflow: auto; max-height: 340px; margin-top: 8px }
table { width: 100%; border-collapse: collapse; font-size: 13px; white-space: nowrap }
th, td { padding: 4px 16px 4px 0; border-bottom: 1px solid var(--line); text-align: left; font-weight: 400 }
.notes { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 420px), 1fr)); gap: 0 40px }
ul { margin: 8px 0 0; padding-left: 20px }
li { margin-bottom: 6px }
@media (min-width: 901px) { .figures dt { position: absolute; clip-path: inset(50%); width: 1px; height: 1px; overflow: hidden } }
@media (max-width: 900px) {
  main { padding: 20px 12px 32px }
  h1 { font-size: 22px }
  small, .totals strong { display: block; margin: 0 }
  .card { padding: 14px }
  .legend { position: static }
  .solver { display: flex; flex-direction: column }
  .row { display: block; order: 2; margin-bottom: 8px }
  .head, .row:has(.axis) { order: 1; margin-bottom: 2px }
  details { order: 3 }
  .head .figures { display: none }
  .figures { display: flex; flex-wrap: wrap; gap: 0 14px; margin-top: 4px; font-size: 12px; white-space: nowrap }
  .figures div { display: flex; gap: 6px }
}
@media (max-width: 520px) { .axis span:nth-child(even) { display: none } }
`;
