import { table } from '../terminal/tables.ts';
import type { Report } from './report.ts';
import { byReason, comparedSettings, DEFINITIONS, notesOn, pausedFor, summaryOf, warningsOn } from './words.ts';

export function reportLines(report: Report): string[] {
  const list = (heading: string, items: readonly string[]) =>
    items.length === 0 ? [] : ['', heading, ...items.map((item) => `- ${item}`)];
  return [
    summaryOf(report),
    ...report.policies.flatMap(({ name, settings, solvers, totals, excludedBy }) => [
      '',
      `Policy ${name}: ${comparedSettings(report, settings)
        .map(({ text }) => text)
        .join(', ')}`,
      ...table([...solvers, { ...totals, solverId: '(all)' }], {
        Solver: (row) => row.solverId,
        Deals: (row) => row.deals,
        Fills: (row) => row.fills,
        Misses: (row) => row.misses,
        Excluded: (row) => row.excluded,
        Pauses: (row) => row.pauses,
        'Time paused': pausedFor,
        'Misses prevented': (row) => row.missesPrevented,
        'Good fills lost': (row) => row.fillsLost,
      }),
      `Excluded, by reason: ${byReason(excludedBy) || 'none'}`,
    ]),
    ...list('Warnings', warningsOn(report)),
    '',
    DEFINITIONS,
    'The row (all) is a sum over the solvers, so its time paused can be longer than the history.',
    ...list('About this history', notesOn(report)),
    ...list('What a replay cannot know', report.unknowable),
  ];
}
