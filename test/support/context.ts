import { localContext } from '../../cli/local/context.ts';
import { advance, ManualClock } from '../../cli/local/manual-clock.ts';
import { LocalTimers } from '../../cli/local/timers.ts';
import { event } from '../../shared/contract/events.ts';
import { deploymentPolicy } from '../../shared/contract/policy.ts';
import { report } from '../../shared/usecases/report.ts';

/** The use cases on a table and a manual clock, with no HTTP. An error that would be logged fails the test. */
export function contextOn(table, { policy = {}, at = Date.UTC(2027, 0, 4) } = {}) {
  const log = {
    warn() {},
    error(message, { error }) {
      throw new Error(message, { cause: error });
    },
  };
  const site = { url: 'http://127.0.0.1' };
  const parts = { table, timers: new LocalTimers(), policy: deploymentPolicy(policy), site, log, showMail() {} };
  const context = localContext(parts, new ManualClock(at));
  return {
    context,
    now: () => context.clock.now() / 1000,
    wait: (seconds) => advance(context, context.clock.now() + seconds * 1000),
    report: (events, backfill) =>
      report(
        context,
        events.flat(9).map((input) => event.parse(input)),
        backfill,
      ),
  };
}
