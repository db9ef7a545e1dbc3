import * as z from 'zod';
import { email, line } from '../../../shared/contract/scalars.ts';
import { iso } from '../../../shared/contract/time.ts';
import {
  cancelEmailChange,
  readEmailChange,
  rename,
  requestEmailChange,
} from '../../../shared/usecases/access/settings.ts';
import { readSignUp } from '../../../shared/usecases/access/sign-up.ts';
import { isSuppressed } from '../../../shared/usecases/access/suppressions.ts';
import { linkSentScreen } from '../access/sign-in.tsx';
import { Field, Form } from '../ui/form.tsx';
import { Time } from '../ui/format.tsx';
import { Card } from '../ui/parts.tsx';
import { SETTINGS, SIGN_UP } from '../visit/paths.ts';
import { type Actions, done, readForm, type SolverVisit } from '../visit/route.ts';

/** Warns a solver whose mail has stopped: it hears of no pause, and cannot sign in again after this session. */
export const mailWarning = async ({ context, session }: SolverVisit) =>
  (await isSuppressed(context, session.email)) && (
    <p class="note warn">
      Mail to {session.email} has stopped, after a bounce or a complaint, and so have sign-in links.{' '}
      <a href={SETTINGS}>Change the address</a>, or ask the venue's operator to allow it again.
    </p>
  );

export async function profileSection(visit: SolverVisit) {
  const { context, solverId, account } = visit;
  const [warning, waiting, signUp] = await Promise.all([
    mailWarning(visit),
    readEmailChange(context, solverId),
    readSignUp(context),
  ]);
  const hasBounced = waiting && (await isSuppressed(context, waiting.email));
  return (
    <Card
      title="Profile"
      more={signUp.open ? { href: SIGN_UP, label: 'Create another solver' } : undefined}
      about={
        <>
          The venue knows this solver as <code>{solverId}</code>.
        </>
      }
    >
      {warning}
      <Form action="rename" submit="Save name" look="plain" inline>
        <Field name="name" label="Name" value={account.name} maxlength={100} />
      </Form>
      <Form action="change-email" submit="Change email" look="plain" inline>
        <Field
          name="email"
          label="Email"
          type="email"
          value={account.email}
          hint="A new address gets a link to confirm it."
        />
      </Form>
      {waiting && (
        <Form action="cancel-email" hidden={{ to: waiting.email }} submit="Cancel the change" look="plain">
          <p class="note warn">
            A change to <strong>{waiting.email}</strong> is waiting.{' '}
            {hasBounced ? (
              'Mail to that address has stopped, after a bounce or a complaint. Check its spelling.'
            ) : (
              <>
                Open the link that was sent there, in this browser, by <Time at={iso(waiting.expiresAt)} />.
              </>
            )}
          </p>
        </Form>
      )}
    </Card>
  );
}

export const profileActions: Actions<SolverVisit> = {
  async rename(visit) {
    const { name } = readForm(visit, z.object({ name: line(100) }));
    await rename(visit.context, visit.solverId, name);
    return done(visit, `The name is now “${name}”.`);
  },
  async 'change-email'(visit) {
    const form = readForm(visit, z.object({ email }));
    await requestEmailChange(visit.context, visit.session, form.email);
    return linkSentScreen(visit, form.email);
  },
  async 'cancel-email'(visit) {
    await cancelEmailChange(visit.context, visit.solverId, readForm(visit, z.object({ to: email })).to);
    return done(visit, `The change is cancelled, and the address stays ${visit.account.email}.`);
  },
};
