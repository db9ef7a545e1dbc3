import * as z from 'zod';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { readNames } from '../../../shared/usecases/records/directory.ts';
import { listRestrictedSolvers, type RestrictedSolver } from '../../../shared/usecases/records/restricted-solvers.ts';
import { scopeName } from '../../../shared/views/words.ts';
import { roughly } from '../ui/format.tsx';
import { Badge, cardScreen, Empty, type Tone } from '../ui/parts.tsx';
import { withQuery } from '../visit/paths.ts';
import { type OperatorVisit, type Route, readQuery } from '../visit/route.ts';
import { Few, type Names, SolverLink } from './parts.tsx';
import { RESTRICTED } from './paths.ts';

const SOLVERS_SHOWN = 100;

const OFFLINE_LABELS: Record<NonNullable<RestrictedSolver['offline']>, [Tone, string]> = {
  tampered: ['bad', 'Offline for tampering'],
  no_stream: ['warn', 'Offline with no stream'],
};

function labelsOf(
  { paused, givesWay, offline, onTrial, full, isDamaged }: RestrictedSolver,
  now: number,
): [Tone, string][] {
  if (isDamaged) return [['bad', 'Skipped until its damaged record is mended']];
  const left = (until: number) => `${roughly(until - now)} left`;
  return [
    ...paused.map(({ scope, until }): [Tone, string] => [
      'bad',
      `${scope === 'maker' ? 'Suspended' : `Paused on ${scopeName(scope)}`}, ${left(until)}`,
    ]),
    ...givesWay.map((chain): [Tone, string] => ['warn', `Gives way on ${chainName(chain)}`]),
    ...(offline ? [OFFLINE_LABELS[offline]] : []),
    ...full.map((scope): [Tone, string] => ['warn', `Trial full on ${scopeName(scope)}`]),
    ...onTrial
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
