import { html, raw } from 'hono/html';
import { durationInWords, grouped, plural, whereOf } from '../../shared/views/words.ts';
import { when } from '../terminal/tables.ts';
import { STYLE } from './page-style.ts';
import type { Figures, PolicyReport, Report, SolverReport } from './report.ts';
import { STEPS } from './score.ts';
import type { Span } from './spans.ts';
import { axis, policyTrack, traffic } from './timeline.ts';
import {
  byReason,
  comparedSettings,
  DEFINITIONS,
  notesOn,
  pausedFor,
  summaryOf,
  summedOver,
  warningsOn,
} from './words.ts';

/** One solver under one policy. */
interface Run {
  policy: string;
  solver: SolverReport;
}

const PAUSES_LISTED = 200;

const LEGEND = {
  fills: 'Filled',
  misses: 'Missed',
  other: 'Neither',
  whole: 'Paused or suspended',
  chain: 'Paused on a chain or in a segment',
  trial: 'On trial',
};

/** One page that needs no other file, no network and no script. */
export async function reportPage(report: Report, title: string): Promise<string> {
  const span = { from: Date.parse(report.history.from), to: Date.parse(report.history.to) };
  const list = (heading: string, items: readonly string[]) =>
    items.length > 0 &&
    html`<section><h2>${heading}</h2><ul>${items.map((item) => html`<li>${item}</li>`)}</ul></section>`;
  const page = await html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Backtest of ${title}</title>
<style>${raw(STYLE)}</style>
</head>
<body>
<main>
<header><p class="brand">Fillwatch</p><h1>Backtest of ${title}</h1><p class="quiet">${summaryOf(report)}</p></header>
<div class="warnings">${list('Warnings', warningsOn(report))}</div>
<p>${DEFINITIONS}</p>
<div class="policies">${report.policies.map((policy) => policyCard(policy, report))}</div>
<p class="quiet footnote">Settings in bold differ from the defaults. Those not shown are at their defaults.</p>
<div class="notes">${list('About this history', notesOn(report))}${list('What a replay cannot know', report.unknowable)}</div>
<h2>Timeline</h2>
<p class="quiet">The bars are each solver's orders and swaps as they really ended. Beneath them is what each policy
would have done: each bar stands for ${durationInWords((span.to - span.from) / STEPS)}, and is as tall as the share of
that time for which the solver was paused or on trial. Times are UTC. The solvers that are most affected come first.</p>
<p class="legend">${Object.entries(LEGEND).map(([kind, label]) => html`<span><i class="${kind}"></i>${label}</span>`)}</p>
${bySolver(report).map((runs) => solverCard(runs, span, report))}
</main>
</body>
</html>
`;
  return page.toString();
}

/** The solvers that the policies affect most come first: those that lose fills and misses, or are paused. */
function bySolver({ policies }: Report): Run[][] {
  const runs = new Map<string, Run[]>();
  for (const { name, solvers } of policies) {
    for (const solver of solvers)
      runs.set(solver.solverId, [...(runs.get(solver.solverId) ?? []), { policy: name, solver }]);
  }
  const effect = (of: Run[]) =>
    of.reduce((sum, { solver }) => sum + solver.missesPrevented + solver.fillsLost + solver.pauses, 0);
  return [...runs.values()].sort((a, b) => effect(b) - effect(a));
}

function policyCard(policy: PolicyReport, report: Report) {
  const { name, settings, totals, excludedBy } = policy;
  const share = (kind: string, label: string, part: number, whole: number) => {
    const percent = whole === 0 ? 0 : Number(((100 * part) / whole).toFixed(1));
    return html`<div><dt>${label}</dt><dd><strong>${grouped(part)}</strong> of ${grouped(whole)} (${percent}%)
      <span class="meter"><i class="${kind}" style="width:${percent}%"></i></span></dd></div>`;
  };
  const values = comparedSettings(report, settings).map(({ text, isDefault }) =>
    isDefault ? html`<code>${text}</code>` : html`<code class="changed">${text}</code>`,
  );
  return html`<section class="card"><h2>${name}</h2>
    <dl class="totals">
      ${share('misses', 'Misses prevented', totals.missesPrevented, totals.misses)}
      ${share('fills', 'Good fills lost', totals.fillsLost, totals.fills)}
      <div><dt>Pauses</dt><dd><b>${grouped(totals.pauses)}</b></dd></div>
      <div><dt>Time paused</dt><dd><b>${pausedFor(totals)}</b> ${totals.pauses > 0 && html`<span class="sum">${summedOver(policy)}</span>`}</dd></div>
      <div class="wide"><dt>Excluded, by reason</dt><dd>${byReason(excludedBy) || 'none'}</dd></div>
    </dl>
    <p class="settings">${values}</p>
  </section>`;
}

function solverCard(runs: Run[], span: Span, { history }: Report) {
  const [first] = runs;
  if (!first) return '';
  const { solverId, deals, fills, misses, excluded, excludedBy, neutralBy, timeline } = first.solver;
  const exclusions = excluded > 0 ? `, ${grouped(excluded)} excluded (${byReason(excludedBy)})` : '';
  const neutrals = Object.keys(neutralBy).length > 0 ? `, ${byReason(neutralBy)}` : '';
  const outcomes = `${plural(deals, 'deal')}: ${grouped(fills)} filled, ${grouped(misses)} missed${neutrals}${exclusions}`;
  // A policy with other windows judges the same orders differently.
  const judgedBy =
    runs.some(({ solver }) => solver.misses !== misses || solver.fills !== fills || solver.excluded !== excluded) &&
    `, as ${first.policy} judges them`;
  const unattributed = history.unattributed.find((other) => other.solverId === solverId);
  return html`<section class="card solver"><h3>${solverId} <small>${outcomes}${judgedBy}</small></h3>
    ${unattributed && html`<p class="doubt">${plural(unattributed.fills, 'fill')} could not be attributed, and may be its own. See the warnings.</p>`}
    <div class="row head"><span></span><div>${traffic(timeline)}</div>
      <div class="figures" aria-hidden="true">${Object.keys(COLUMNS).map((heading) => html`<span>${heading}</span>`)}</div></div>
    ${runs.map(({ policy, solver }) => html`<div class="row"><h4>${policy}</h4>${policyTrack(solver.timeline, span)}${figures(solver)}</div>`)}
    <div class="row"><span></span>${axis(span)}</div>
    ${pauseList(runs)}
  </section>`;
}

const COLUMNS: Record<string, (of: Figures) => string> = {
  Pauses: (of) => grouped(of.pauses),
  'Time paused': pausedFor,
  'Gave way': (of) => grouped(of.gaveWay),
  'Misses prevented': (of) => grouped(of.missesPrevented),
  'Good fills lost': (of) => grouped(of.fillsLost),
};

const figures = (of: Figures) =>
  html`<dl class="figures">${Object.entries(COLUMNS).map(([label, value]) => html`<div><dt>${label}</dt><dd>${value(of)}</dd></div>`)}</dl>`;

function pauseList(runs: Run[]) {
  const total = runs.reduce((sum, { solver }) => sum + solver.pauses, 0);
  const rows = runs.flatMap(({ policy, solver }) =>
    solver.timeline.pauses.slice(0, PAUSES_LISTED).map(
      (pause) => html`<tr><td>${policy}</td><td>${when(pause.startedAt)}</td>
        <td>${durationInWords(Date.parse(pause.endsAt) - Date.parse(pause.startedAt))}</td><td>${whereOf(pause)}</td>
        <td>${pause.explanation}${pause.voidedAt && ` Voided at ${when(pause.voidedAt)}.`}</td></tr>`,
    ),
  );
  if (total === 0) return '';
  return html`<details><summary>Why it was paused${rows.length < total && ` (each policy's first ${PAUSES_LISTED})`}</summary>
    <div class="scroll" tabindex="0"><table>
      <thead><tr><th>Policy</th><th>Started</th><th>Length</th><th>Scope</th><th>Reason</th></tr></thead>
      <tbody>${rows}</tbody>
    </table></div></details>`;
}
