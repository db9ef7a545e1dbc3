import type { Policy } from '../rules/policy.ts';
import type { ApiKey } from '../store/kinds/keys.ts';
import type { Store } from '../store/store.ts';
import type { Mail, Site } from '../views/email.ts';

export interface Log {
  warn(message: string, fields: Record<string, unknown>): void;
  error(message: string, fields: Record<string, unknown>): void;
}

/** What every use case runs on. One instance of the service has one. */
export interface Context extends Store {
  policy: Policy;
  log: Log;
  /** Keys that were looked up lately, by id. */
  keyCache: Map<string, { key: ApiKey; readAt: number }>;
}

/** The mail was certainly not sent. After any other error of a mailer, nobody knows. */
export class MailRefused extends Error {}

export interface Mailer {
  send(mail: Mail): Promise<void>;
}

export interface PauseRef {
  solverId: string;
  pauseId: string;
}

export interface Timers {
  /** Asks for one call of `finishPause` at `at`, which lies ahead. Asking again for the same pause is harmless. */
  set(pause: PauseRef, at: number): Promise<void>;
}

export interface Webhook {
  url: string;
  secret: string;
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

/** What the solvers' and the operator's routes add. The venue's routes need none of it, and load none of it. */
export interface PortalContext extends Context {
  site: Site;
  mailer: Mailer;
  webhooks: Webhooks;
}

export interface SweepContext extends PortalContext {
  timers: Timers;
}
