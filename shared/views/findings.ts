import type { ShadowAnswer } from '../contract/admin.ts';
import { chainName } from '../contract/chain-names.ts';
import type { Finding } from '../contract/check.ts';
import type { ChainAnswer, ChainState } from '../contract/readers.ts';
import type { WebhookAnswer } from '../contract/webhooks.ts';
import { MINUTE, SECOND } from '../rules/time.ts';
import type { Blackout } from '../rules/unfilled/blackout.ts';
import type { Attempt } from '../store/kinds/check.ts';
import { causeOfBlackout, ENDS_BY_ITSELF, noFillSince } from './blackout.ts';
import { CHAIN_STATE_NAMES } from './chain-state.ts';
import { durationInWords, someOf, timeInWords } from './words.ts';

// What the check says of each thing that it looks at.

/** A finding, less the name of the check that made it. */
export type Found = Omit<Finding, 'name'>;

const found =
  (state: Finding['state']) =>
  (title: string, message: string, subject?: string): Found => ({ state, title, message, subject });
export const [ok, warning, failed] = [found('ok'), found('warning'), found('failed')];
const advice = (title: string, message: string): Found => ({ ...warning(title, message), advisory: true });

/** The alarm for a sweep that has stopped uses the same limit. */
const SWEEP_OVERDUE = 5 * MINUTE;
export const LOOK_AT_SWEEP = "Check the sweep's schedule, its log and its throttles.";

/** `upSince` is a time at which the deployment already existed. */
export function sweepFound(last: Attempt | undefined, upSince: number, now: number): Found {
  if (now - (last?.at ?? upSince) >= SWEEP_OVERDUE) {
    const since = last ? `since ${timeInWords(last.at)}` : 'since this version was deployed';
    return failed(
      'Sweep stopped',
      `No sweep has finished ${since}, so unfilled orders are not noticed. ${LOOK_AT_SWEEP}`,
    );
  }
  if (!last) return advice('No sweep yet', 'No sweep has finished yet. One runs each minute, so check again shortly.');
  return last.error
    ? failed('Sweep failing', `Part of the last sweep failed: ${last.error} The sweep's log has the rest.`)
    : ok('Sweep running', `The last sweep finished ${durationInWords(now - last.at)} ago.`);
}

/** The causes of the other states give their own remedy. */
const CHAIN_REMEDIES: Partial<Record<ChainState['state'], string>> = {
  failing: "Its unfilled orders wait. Mend or replace its RPC endpoint, or else read the reader's log.",
  stalled: 'Compare it with another node, and replace the endpoint if that has newer blocks.',
  behind: 'Its unfilled orders wait until it catches up. If it does not, mend its indexer or reader.',
  stopped: 'Its unfilled orders wait. Set a reader, report its progress, or stop waiting for it.',
};

const CHAIN_FINDINGS = {
  failing: failed,
  behind: failed,
  stopped: failed,
  stalled: warning,
  unwatched: warning,
  starting: ok,
  current: ok,
};

export function chainFound({ chain, state, cause, lagSeconds }: ChainAnswer): Found {
  const lag = lagSeconds === null ? '' : ` is ${durationInWords(lagSeconds * SECOND)} behind`;
  const words = [`${chainName(chain)}${lag}:`, cause ?? 'It is being read.', CHAIN_REMEDIES[state] ?? []];
  return CHAIN_FINDINGS[state](CHAIN_STATE_NAMES[state], words.flat().join(' '), chain);
}

export function blackoutFound(blackout: Blackout): Found {
  const cause = `${noFillSince(blackout)}, and ${causeOfBlackout(blackout)}.`;
  const remedy = 'Check in an explorer that no fills go unreported.';
  return warning('Blackout', `${cause} Misses there are excused. ${ENDS_BY_ITSELF} ${remedy}`, blackout.chain);
}

export function webhookFound({ url, state, disabledAt, failingSince, lastResult }: WebhookAnswer): Found {
  if (!url)
    return advice('No webhook', 'The venue has no webhook, so it hears of no pause. Run: fillwatch webhook set URL');
  const retest = 'Mend the receiver or set another, and run: fillwatch webhook test';
  if (disabledAt) {
    const when = timeInWords(Date.parse(disabledAt));
    return failed('Webhook failing', `The venue's webhook answered 410 Gone at ${when}, so it is disabled. ${retest}`);
  }
  if (failingSince) {
    const since = timeInWords(Date.parse(failingSince));
    return failed('Webhook failing', `The venue's webhook has been failing since ${since}: ${lastResult}. ${retest}`);
  }
  return state === 'untried'
    ? ok('Webhook set', "Nothing has been sent to the venue's webhook yet. To try it, run: fillwatch webhook test")
    : ok('Webhook working', "The venue's webhook took the latest notice.");
}

export function shadowFound({ enabled, solvers }: ShadowAnswer): Found {
  if (!enabled && solvers.length === 0) return ok('Enforcing', 'Shadow mode is off, so pauses are enforced.');
  const [whom, argument] = enabled ? ['the deployment', ''] : [someOf(solvers, 5), ' SOLVER'];
  return warning(
    'Shadow mode',
    `Shadow mode is on for ${whom}. A solver in shadow mode is not skipped for a pause, a trial or overdue orders, ` +
      `and is told of none. To end it, run: fillwatch shadow off${argument} --note WHY`,
  );
}

export const signUpFound = ({ open }: { open: boolean }): Found =>
  open
    ? advice(
        'Sign-up open',
        "Sign-up is open, so anyone can make a solver and have links mailed to any address. If you add solvers yourself, close it on the console's Switches page.",
      )
    : ok('Sign-up closed', 'Sign-up is closed.');

/** `isInSandbox` is undefined where no mail is really sent. */
export function mailFound(isInSandbox: boolean | undefined): Found {
  if (isInSandbox === undefined)
    return ok('Local mail', 'This server sends no mail, and shows it in the console instead.');
  return isInSandbox
    ? warning(
        'SES sandbox',
        'The account is in the SES sandbox, so mail reaches only verified addresses, and no solver hears of its pause. Ask AWS for production access in this region.',
      )
    : ok('SES ready', 'The account is out of the SES sandbox.');
}
