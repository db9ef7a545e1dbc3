import { httpWebhooks } from '../../shared/outbound/webhooks.ts';
import type { Policy } from '../../shared/rules/policy.ts';
import type { Clock } from '../../shared/store/store.ts';
import type { Table } from '../../shared/store/table.ts';
import type { Log, SweepContext } from '../../shared/usecases/context.ts';
import type { Mail, Site } from '../../shared/views/email.ts';
import { localMailer } from './mail.ts';
import type { LocalTimers } from './timers.ts';

export interface LocalParts {
  table: Table;
  timers: LocalTimers;
  policy: Policy;
  site: Site;
  log: Log;
  showMail(mail: Mail): void;
}

/** The service's ports, filled with local stand-ins. Nothing collects metrics here. */
export function localContext<C extends Clock>({ showMail, ...parts }: LocalParts, clock: C) {
  const store = { table: parts.table, log: parts.log, clock, random: Math.random, metrics: { add() {} } };
  return {
    ...parts,
    ...store,
    keyCache: new Map(),
    mailer: localMailer(store, showMail),
    webhooks: httpWebhooks({ allowLoopback: true }),
  } satisfies SweepContext;
}
