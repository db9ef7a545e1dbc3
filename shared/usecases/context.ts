import type { Mailer, Timers, Webhooks } from '../outbound/ports.ts';
import type { PolicyWithChains } from '../rules/policy.ts';
import type { ApiKey } from '../store/kinds/keys.ts';
import type { Store } from '../store/store.ts';
import type { Site } from '../views/email.ts';

export interface Log {
  warn(message: string, fields: Record<string, unknown>): void;
  error(message: string, fields: Record<string, unknown>): void;
}

/** What every use case runs on. One instance of the service has one. */
export interface Context extends Store {
  /** The deployment's layer alone. `policyFor` gives the policy that decides. */
  policy: PolicyWithChains;
  log: Log;
  /** Keys that were looked up lately, by id. */
  keyCache: Map<string, { key: ApiKey; readAt: number }>;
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
