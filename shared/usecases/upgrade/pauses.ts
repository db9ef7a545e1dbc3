import { pauseId, type StandingPause } from '../../rules/pauses/pause.ts';
import type { Policy } from '../../rules/policy.ts';
import { missesIn } from '../../rules/scopes/runs.ts';
import type { Scope } from '../../rules/scopes/scope.ts';
import type { Tx } from '../../store/draft.ts';
import { type PauseRecord, pauses } from '../../store/kinds/pauses.ts';

// 0.1.0 did not tell a scope why it had been paused, or which orders that rule could count. The pauses' records say.

export function withOlderPauses(tx: Tx, scope: Scope, policy: () => Policy): Scope {
  const { ended, running } = scope;
  if (ended.every(({ reason }) => reason) && (!running || running.reason)) return scope;

  const upgraded: StandingPause[] = [];
  for (const pause of running ? [...ended, running] : ended) {
    const record = pause.reason ? undefined : tx.peek(pauses, { solverId: scope.solverId, id: pauseId(scope, pause) });
    upgraded.push(
      record ? { ...pause, reason: record.reason, ...learnt(scope, pause, record, upgraded.at(-1), policy()) } : pause,
    );
  }
  return { ...scope, ended: upgraded.slice(0, ended.length), running: upgraded[ended.length] };
}

function learnt(
  { trial, runs, running }: Scope,
  pause: StandingPause,
  { reason, evidence }: PauseRecord,
  previous: StandingPause | undefined,
  policy: Policy,
): Partial<StandingPause> {
  switch (reason) {
    case 'recent_misses':
    case 'fill_rate':
      return { periodFrom: { ...pause.periodFrom, at: evidence.from } };
    case 'misses_in_a_row': {
      // Only a running pause still has its runs. The oldest run that is long enough begins no later than the one that
      // caused the pause, so it is a safe start for the period.
      const run = pause === running ? runs.find((other) => missesIn(other) >= evidence.limit) : undefined;
      return run ? { periodFrom: { ...pause.periodFrom, number: run.first } } : {};
    }
    case 'trial_failed': {
      const brokeNoOther =
        'misses' in evidence &&
        evidence.misses <= evidence.allowedMisses &&
        evidence.missesInARow < policy.pauses.missesInARow;
      const isOfThisTrial = pause === running || trial?.causes.includes(pause.number);
      const [cause] = trial && isOfThisTrial ? trial.causes : [previous?.trialFrom ?? previous?.number];
      return brokeNoOther && cause !== undefined && cause < pause.number ? { trialFrom: cause } : {};
    }
    case 'operator':
      return {};
  }
}
