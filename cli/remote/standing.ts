import type { PauseAnswer, ReliabilityAnswer, ScopeAnswer, SolverSummary } from '../../shared/contract/answers.ts';
import { chainName } from '../../shared/contract/chain-names.ts';
import { counted, scopeName, whereOf } from '../../shared/views/words.ts';
import { fields, number, table, when } from '../terminal/tables.ts';

const shadowed = ({ enforced }: { enforced: boolean }) => (enforced ? '' : ' (not enforced)');

export const solverTable = (solvers: SolverSummary[]): string[] =>
  table(
    solvers,
    {
      Solver: (row) => row.solverId,
      Name: (row) => row.name,
      Status: (row) => row.status + (row.shadow ? ' (shadow)' : ''),
      Orders: (row) => row.solver.orders,
      Misses: (row) => row.solver.misses,
      Allowed: (row) => row.solver.allowedMisses,
      'Restricted chains': (row) =>
        row.chains
          .filter(({ status }) => status !== 'active')
          .map(({ chain, status }) => `${chainName(chain)}: ${status}`)
          .join(', '),
      Maker: (row) => row.maker?.status,
    },
    'No solver has been mentioned yet.',
  );

export function statusLines(report: ReliabilityAnswer): string[] {
  const { solverId, name, shadow, solver, chains, longTermMisses: long, maker, limits } = report;
  const scopes = [
    { ...solver, name: scopeName('solver') },
    ...chains.map((scope) => ({ ...scope, name: chainName(scope.chain) })),
  ];
  const statusOf = ({ status, pause, trial }: ScopeAnswer) => {
    if (pause) return `paused until ${when(pause.endsAt)}${shadowed(pause)}`;
    if (!trial) return status;
    return `trial: ${trial.fills} of ${limits.trials.fillsToPass} fills, ${trial.pending} pending${shadowed(trial)}`;
  };
  const running = [...scopes, maker].flatMap((scope) => scope?.pause ?? []);
  return [
    ...fields({
      Solver: name ? `${solverId} (${name})` : solverId,
      Shadow: shadow ? 'on: its pauses are recorded and not enforced' : null,
      [`Last ${long.days} days`]:
        long.orders === 0
          ? 'no orders on record'
          : `${number(long.misses)} of ${counted(long.orders, 'order')} missed (${(100 * long.rate).toFixed(1)}%)`,
      Maker: maker && `${maker.status}: ${number(maker.filled)} filled, ${number(maker.unfilled)} unfilled`,
      'Maker message': maker?.statusMessage,
    }),
    '',
    ...table(scopes, {
      Scope: (row) => row.name,
      Orders: (row) => row.orders,
      Misses: (row) => row.misses,
      Allowed: (row) => row.allowedMisses,
      'In a row': (row) => row.missesInARow,
      Status: statusOf,
    }),
    ...running.flatMap((pause) => ['', ...pauseLines(pause)]),
  ];
}

export const pauseLines = (pause: PauseAnswer): string[] =>
  fields({
    Pause: pause.id,
    Scope: whereOf(pause),
    State: pause.state + shadowed(pause),
    Span: `${when(pause.startedAt)} to ${when(pause.endsAt)}`,
    Why: pause.explanation,
    Note: pause.note,
  });

export const pauseTable = (pauses: PauseAnswer[]): string[] =>
  table(
    pauses,
    {
      Id: (row) => row.id,
      Scope: whereOf,
      State: (row) => row.state + shadowed(row),
      Started: (row) => when(row.startedAt),
      Ends: (row) => when(row.endsAt),
      Why: (row) => row.explanation,
    },
    'No pauses.',
  );
