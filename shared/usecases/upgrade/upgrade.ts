import { Refusal } from '../../errors.ts';
import { DAY, MINUTE } from '../../rules/time.ts';
import type { Task } from '../../store/draft.ts';
import { ALL_ACCOUNTS } from '../../store/kinds/accounts.ts';
import { type TableFormat, tableFormats, type UpgradeStep } from '../../store/kinds/format.ts';
import { getOne, scan } from '../../store/read.ts';
import { transact, transactPastDamage } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { isFormerQueue, todaysQueues, upgradeQueue } from './queues.ts';
import { rereadDeposits } from './readers.ts';
import { upgradeSolvers } from './solvers.ts';
import { upgradeChains } from './spellings.ts';
import type { Commit } from './step.ts';

// Brings a table that an earlier release stored up to date. What one item needs by itself is in `store/upgrades.ts`,
// and is done as it is read.

/** Format 4 has the readers read deposits. Its pass also collects the orders that 0.3.0's upgrade could strand. */
const FORMAT = 4;
/** A release before this format has queues and keys that no sweep looks at today. */
const FIRST_WITH_TODAYS_KEYS = 3;
/** Longer than a sweep can run. */
const FIRST_RECHECK_AFTER = 5 * MINUTE;

/**
 * Takes steps until none is left or time is up, and saves those that are left after each. The local server runs it
 * before its first request, and each sweep before anything else.
 */
export async function upgradeTable(context: Context, deadline = Number.POSITIVE_INFINITY): Promise<void> {
  const table = (await getOne(context, tableFormats, {})) ?? { format: 1 };
  if (context.clock.now() < (nextPassAt(table) ?? Number.POSITIVE_INFINITY)) return;
  const hasTime = () => context.clock.elapsed() < deadline;
  const commit = (tasks: readonly Task<unknown>[]) => transactPastDamage(context, tasks, deadline);
  let steps = table.steps ?? (await firstSteps(context, table));
  try {
    for (let [step] = steps; step && hasTime(); [step] = steps) {
      steps = inTurn([...steps.slice(1), ...(await take(context, step, commit))]);
      const next = steps.length > 0 ? { ...table, steps } : await afterPass(context, table);
      await transact(context, (tx) => tx.put(tableFormats, next));
    }
  } catch (error) {
    // A conflict with no time left to retry it is no failure: the next sweep takes the step again.
    if (!(error instanceof Refusal) || hasTime()) throw error;
  }
}

function nextPassAt({ format, steps, recheck }: TableFormat): number | undefined {
  if (format > FORMAT) return undefined;
  return format < FORMAT || steps ? 0 : recheck?.at;
}

/** When the upgrade next has work, if a sweep has begun it. */
export async function nextUpgradeAt(context: Context): Promise<number | undefined> {
  const table = await getOne(context, tableFormats, {});
  return table && nextPassAt(table);
}

async function firstSteps(context: Context, { format, recheck }: TableFormat): Promise<UpgradeStep[]> {
  const queues = format < FIRST_WITH_TODAYS_KEYS || recheck ? await todaysQueues(context) : [];
  const readers: UpgradeStep[] = format < FORMAT ? [{ of: 'readers' }] : [];
  return [...readers, { of: 'chains' }, ...queues, { of: 'solvers' }];
}

/** Does one page of work, which can be repeated, and returns the steps that follow from it. */
function take(context: Context, step: UpgradeStep, commit: Commit): Promise<UpgradeStep[]> {
  switch (step.of) {
    case 'chains':
      return upgradeChains(context, commit);
    case 'readers':
      return rereadDeposits(context, commit);
    case 'solvers':
      return upgradeSolvers(context, step, commit);
    case 'queue':
      return upgradeQueue(context, step, commit);
  }
}

/**
 * Steps take turns, so that each queue yields its first witnesses before the sweep judges from it. Former queues come
 * last, since their orders are counted in scopes that may have to move first.
 */
function inTurn(steps: readonly UpgradeStep[]): UpgradeStep[] {
  const isLast = (step: UpgradeStep) => Number(step.of === 'queue' && isFormerQueue(step.queue));
  return [...new Map(steps.map((step) => [JSON.stringify(step), step])).values()].sort((a, b) => isLast(a) - isLast(b));
}

/**
 * Old code can run after a pass, in a sweep that was under way or after a rollback, and an index can lag behind one.
 * So the pass is repeated at doubling intervals, for about a day. Only today's sweeps use up those rechecks.
 */
async function afterPass(context: Context, { format, recheck }: TableFormat): Promise<TableFormat> {
  const wasOld = format < FIRST_WITH_TODAYS_KEYS && (await scan(context, ALL_ACCOUNTS, 1)).length > 0;
  const after = wasOld ? FIRST_RECHECK_AFTER : recheck && recheck.after * 2;
  return { format: FORMAT, recheck: after && after < DAY / 2 ? { at: context.clock.now() + after, after } : undefined };
}
