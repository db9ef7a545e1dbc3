import * as z from 'zod';
import type { Skip } from '../../../shared/rules/selection/skips.ts';
import { readNames } from '../../../shared/usecases/records/directory.ts';
import {
  listRestrictedSolvers,
  type RestrictedSolver,
  skipsFor,
} from '../../../shared/usecases/records/restricted-solvers.ts';
import { scopeName } from '../../../shared/views/words.ts';
import { roughly } from '../ui/format.tsx';
import { Badge, cardScreen, Empty, type Tone } from '../ui/parts.tsx';
import { withQuery } from '../visit/paths.ts';
import { type OperatorVisit, type Route, readQuery } from '../visit/route.ts';
import { Few, type Names, SolverLink } from './parts.tsx';
import { RESTRICTED } from './paths.ts';

const SOLVERS_SHOWN = 100;

function labelOf({ scope, reason, until = 0 }: Skip, { hasTampered }: RestrictedSolver, now: number): [Tone, string] {
  switch (reason) {
    case 'damaged':
      return ['bad', 'Skipped until its damaged record is mended'];
    case 'paused':
      return ['bad', `Paused on ${scopeName(scope)}, ${roughly(until - now)} left`];
    case 'suspended':
      return ['bad', `Suspended, ${roughly(until - now)} left`];
    case 'trial_full':
      return ['warn', `Trial full on ${scopeName(scope)}`];
    case 'offline':
      return hasTampered ? ['bad', 'Offline for tampering'] : ['warn', 'Offline with no stream'];
    case 'overdue':
      return ['warn', `Gives way on ${scopeName(scope)}`];
  }
}

function labelsOf(solver: RestrictedSolver, now: number): [Tone, string][] {
  const full = skipsFor(solver, 'trial_full').map(({ scope }) => scope);
  return [
    ...solver.skips.map((skip) => labelOf(skip, solver, now)),
    ...solver.onTrial
      .filter((scope) => !full.includes(scope))
      .map((scope): [Tone, string] => ['calm', `On trial on ${scopeName(scope)}`]),
  ];
}

export const RestrictedList = (props: { solvers: readonly RestrictedSolver[]; names: Names; now: number }) => (
  <ul class="rows">
    {props.solvers.map((solver) => (
      <li>
        <SolverLink solverId={solver.solverId} name={props.names.get(solver.solverId)} />
        <Few of={labelsOf(solver, props.now)} most={2} show={([tone, text]) => <Badge tone={tone}>{text}</Badge>} />
      </li>
    ))}
  </ul>
);

const place = z.object({ skip: z.coerce.number<string>().int().min(0).default(0) });

export const restrictedRoute: Route<OperatorVisit> = {
  path: '/solvers-out',
  async page(visit) {
    const { skip } = readQuery(visit, place);
    const all = await listRestrictedSolvers(visit.context);
    const end = skip + SOLVERS_SHOWN;
    const solvers = all.slice(skip, end);
    const names = await readNames(visit.context, solvers);
    return cardScreen(
      'Out or on trial',
      <>
        {solvers.length > 0 ? <RestrictedList {...{ solvers, names }} now={visit.now} /> : <Empty>Nobody.</Empty>}
        {all.length > end && (
          <nav class="pager" aria-label="Pages">
            <a href={withQuery(RESTRICTED, { skip: String(end) })} rel="next">
              More
            </a>
          </nav>
        )}
      </>,
      "What binds each solver now, worst first. Shadow mode's pauses bind nobody.",
    );
  },
};
