import type { Mail } from '../views/email.ts';

// What the use cases ask of SES, Scheduler and webhooks. The local server and the tests have stand-ins.

/** The mail was certainly not sent. After any other error of a mailer, nobody knows. */
export class MailRefused extends Error {}

export interface Mailer {
  send(mail: Mail): Promise<void>;
  /** Whether only verified addresses can be written to. A mailer that only keeps mail has no answer. */
  isInSandbox?(): Promise<boolean>;
}

export interface PauseRef {
  solverId: string;
  pauseId: string;
}

export type TimerRef = PauseRef | { probeId: string };

export interface Timers {
  /** Asks for one call of `fireTimer` at `at`, which lies ahead. Asking again for the same one is harmless. */
  set(ref: TimerRef, at: number): Promise<void>;
}

export interface Webhook {
  url: string;
  secret: string;
  /** Absent: it is sent the whole notice. */
  format?: 'text';
}

/** A webhook's receiver asked to be left alone, for `wait` milliseconds if it said how long. */
export class ReceiverBusy extends Error {
  readonly wait: number;

  constructor(status: number, wait: number) {
    super(`HTTP ${status}`);
    this.wait = wait;
  }
}

export interface Webhooks {
  /** Why this URL may not be called, as far as that shows without resolving it. */
  objectionTo(url: string): string | undefined;
  /** Signs and posts. It resolves to the receiver's status, and rejects with a cause that a solver may read. */
  post(webhook: Webhook, id: string, body: string): Promise<number>;
}
