import type { Pause } from '../../rules/pauses/pause.ts';
import type { Tx } from '../../store/draft.ts';
import { mailboxes, UNTOLD_KEPT } from '../../store/kinds/mail.ts';

/** Leaves a pause for the next sweep to email. */
export function queueMail(tx: Tx, { solverId, id }: Pause): void {
  const mailbox = tx.get(mailboxes, { solverId }) ?? { solverId, untold: [], refusals: 0 };
  tx.put(mailboxes, { ...mailbox, untold: [...mailbox.untold, id].slice(-UNTOLD_KEPT), dueAt: tx.now });
}

/** A new cap may let held mail go, so the next sweep looks at it again. */
export function reviewMail(tx: Tx, solverId: string): void {
  const mailbox = tx.get(mailboxes, { solverId });
  if (mailbox?.dueAt !== undefined) tx.put(mailboxes, { ...mailbox, dueAt: tx.now });
}

/** For a pause that is voided or ended early. If the solver was emailed its end, the next sweep may send a correction. */
export function reviewToldPause(tx: Tx, solverId: string, pauseId: string): void {
  const mailbox = tx.get(mailboxes, { solverId });
  if (mailbox?.told?.some(({ id }) => id === pauseId)) tx.put(mailboxes, { ...mailbox, dueAt: tx.now });
}
