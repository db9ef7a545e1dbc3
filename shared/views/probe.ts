import { html } from 'hono/html';
import type { Finding, ProbeAnswer } from '../contract/check.ts';
import { iso } from '../contract/time.ts';
import { MINUTE } from '../rules/time.ts';
import type { Probe } from '../store/kinds/check.ts';
import { emailPage, type Mail, type Site } from './email.ts';
import { type Found, failed, LOOK_AT_SWEEP, ok } from './findings.ts';
import { durationInWords, timeInWords } from './words.ts';

/** A sweep starts each minute and may take most of one. Scheduler is precise to a minute. */
export const PROBE_TIMEOUT = 3 * MINUTE;

export function probeEmail({ email, askedAt }: Probe, site: Site): Mail {
  const subject = 'Fillwatch can send mail';
  const text = `An operator of ${site.url} asked for this test at ${timeInWords(askedAt)}. Pause emails are sent in the same way. Nobody has been paused.`;
  return { to: email, subject, text, html: emailPage(subject, html`<p>${text}</p>`) };
}

function mailFound({ email }: Probe, error: string | undefined, isSuppressed: boolean): Found {
  if (isSuppressed) {
    const remedy = `Use another address, or call DELETE /api/v1/admin/suppressions/${email}`;
    return failed('Email stopped', `Mail to ${email} has bounced or drawn a complaint, so it is stopped. ${remedy}`);
  }
  if (!error) return ok('Email sent', `The sweep sent an email to ${email}. See that it arrives, and not as spam.`);
  const remedy = "Check the sweep's rights, and that SES has verified the sender and, in its sandbox, this address.";
  return failed('Email failed', `The sweep could not email ${email}: ${error} ${remedy}`);
}

/** Nothing while it may still fire. */
function timerFound({ timer, firedAt }: Probe, isLate: boolean): Found | undefined {
  if (firedAt !== undefined) return ok('Timer fired', `The sweep set a timer, which fired at ${timeInWords(firedAt)}.`);
  if (timer?.error) {
    const remedy = "Check the sweep's rights, and Scheduler's quotas.";
    return failed('Timer failed', `The sweep could not set a timer: ${timer.error} ${remedy}`);
  }
  const remedy = "Read the dead letters and the timer function's log, and check Scheduler's right to invoke it.";
  return isLate ? failed('Timer lost', `The sweep set a timer, but nothing came of it. ${remedy}`) : undefined;
}

export function probeView(probe: Probe, isSuppressed: boolean, now: number): ProbeAnswer {
  const { id, askedAt, mail, timer } = probe;
  const asked = { id, askedAt: iso(askedAt) };
  const isLate = now - (timer?.at ?? askedAt) >= PROBE_TIMEOUT;
  if (!mail) {
    if (!isLate) return { ...asked, waitsFor: 'sweep', checks: [] };
    const message = `No sweep sent the email or set the timer within ${durationInWords(PROBE_TIMEOUT)}. ${LOOK_AT_SWEEP}`;
    return { ...asked, waitsFor: null, checks: [{ name: 'sweep', ...failed('Sweep stopped', message) }] };
  }
  const fired = timerFound(probe, isLate);
  const checks: Finding[] = [{ name: 'mail', ...mailFound(probe, mail.error, isSuppressed) }];
  return fired
    ? { ...asked, waitsFor: null, checks: [...checks, { name: 'timer', ...fired }] }
    : { ...asked, waitsFor: 'timer', checks };
}
