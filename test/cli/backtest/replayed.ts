import { backtestOf } from '../../../cli/backtest/report.ts';
import { loadHistory } from '../../../cli/history/load.ts';
import { deploymentPolicy } from '../../../shared/contract/policy.ts';
import { historyFile } from '../command.ts';

const silent = { at() {} };

/** The report on a file, or on events, under one policy. `until` is in Unix seconds. */
export async function replayed(
  history,
  { policy = {}, until = undefined, addresses = new Map(), infer = true, utc = false } = {},
) {
  const path = typeof history === 'string' ? history : historyFile(history);
  const policies = [{ name: 'tried', settings: deploymentPolicy(policy) }];
  const report = backtestOf(
    await loadHistory({ path, utc }, until && until * 1000, silent),
    policies,
    { addresses, infer },
    silent,
  );
  const [{ solvers, totals }] = report.policies;
  return { ...report, totals, solvers: Object.fromEntries(solvers.map((solver) => [solver.solverId, solver])) };
}
