import * as z from 'zod';
import { iso } from '../../shared/contract/time.ts';
import type { Mailer } from '../../shared/outbound/ports.ts';
import { keyed } from '../../shared/store/key-pattern.ts';
import type { Kind } from '../../shared/store/kind.ts';
import { getPage, type PageRequest } from '../../shared/store/page.ts';
import { getRange, within } from '../../shared/store/read.ts';
import { newTimedId, type Store } from '../../shared/store/store.ts';
import { stored } from '../../shared/store/stored.ts';
import { transact } from '../../shared/store/transact.ts';
import type { Mail } from '../../shared/views/email.ts';

export const sentMail = z.object({
  to: z.string(),
  subject: z.string(),
  text: z.string(),
  html: z.string(),
  sentAt: z.string(),
});
const keptMail = sentMail.extend({ id: z.string() });

const PARTITION = 'local-mail';

const mails: Kind<z.infer<typeof keptMail>, { id: string }> = {
  key: keyed(PARTITION, '{id}'),
  schema: stored(keptMail),
};

/** Stands in for SES: mail is kept in the table and shown, never sent. */
export const localMailer = (store: Store, show: (mail: Mail) => void): Mailer => ({
  async send(mail) {
    await transact(store, (tx) => tx.create(mails, { ...mail, id: newTimedId(store, tx.now), sentAt: iso(tx.now) }));
    show(mail);
  },
});

/** Oldest first. */
export const readMail = async (store: Store) =>
  (await getRange(store, mails, within(PARTITION))).map(({ id: _, ...mail }) => mail);

/** Newest first. */
export const listMail = (store: Store, request: PageRequest) => getPage(store, mails, within(PARTITION), request);
