import { spellAddress } from '../../../shared/contract/address.ts';
import { registerForm } from '../../../shared/contract/registration.ts';
import { isMessageUnused, issueMessage, registerByForm } from '../../../shared/usecases/accounts/registration.ts';
import { forShell } from '../../../shared/views/commands.ts';
import { ASSETS } from '../ui/assets.ts';
import { ChainField } from '../ui/chain-field.tsx';
import { Field, Form } from '../ui/form.tsx';
import { Card, Copyable, Heading } from '../ui/parts.tsx';
import { dropMessage, keepMessage, keptMessage } from '../visit/cookies.ts';
import { SETTINGS } from '../visit/paths.ts';
import { done, type Route, readForm, type SolverVisit } from '../visit/route.ts';

/** The same message until it is used or expires, since its reader may have signed it before reloading the page. */
async function messageFor(visit: SolverVisit): Promise<string> {
  const { context, solverId } = visit;
  for (const shown of [visit.form.message, keptMessage(visit)]) {
    if (shown && (await isMessageUnused(context, solverId, shown))) return shown;
  }
  const message = await issueMessage(context, solverId);
  keepMessage(visit, message);
  return message;
}

const Wallets = () => (
  <div id="wallets" hidden>
    <Card title="Sign with a wallet" about="It signs the message below, which costs nothing and moves no funds.">
      <div class="buttons" />
      <p class="note bad" role="alert" hidden />
    </Card>
    <script type="module" src={ASSETS.wallets.path} />
  </div>
);

export const registerRoute: Route<SolverVisit> = {
  path: '/settings/register',
  async page(visit) {
    const message = await messageFor(visit);
    const isReplaced = visit.form.message !== undefined && visit.form.message !== message;
    const body = (
      <>
        <Heading title="Register an address">Show that it is yours by signing a message with it.</Heading>
        <Wallets />
        <Card title="Sign this message" about="It stays the same until it is used, for up to 24 hours.">
          {isReplaced && <p class="note warn">The message that you signed is used or expired. Sign this new one.</p>}
          <Copyable>{message}</Copyable>
          <details>
            <summary>Commands that sign it</summary>
            <div class="stack">
              <p>
                On an EVM chain, with Foundry. It asks for the key, or use <code>--ledger</code> or{' '}
                <code>--account NAME</code> instead:
              </p>
              <Copyable>{`cast wallet sign --interactive ${forShell(message)}`}</Copyable>
              <p>
                On Solana, with the default keypair, or add <code>--keypair PATH</code>:
              </p>
              <Copyable>{`solana sign-offchain-message ${forShell(message)}`}</Copyable>
            </div>
          </details>
        </Card>
        <Card title="Paste the signature">
          <Form action="register" submit="Register">
            <input type="hidden" name="message" value={message} />
            <Field name="account" label="Address" />
            <ChainField hint="A name such as Arbitrum or Solana, or an id. The address then counts on every chain." />
            <Field
              name="signature"
              label="Signature"
              hint="Hex on an EVM chain (EIP-191, or a contract wallet's EIP-1271), base58 on Solana."
              forget={isReplaced}
            />
          </Form>
        </Card>
      </>
    );
    return { title: 'Register an address', body };
  },
  actions: {
    async register(visit) {
      const form = readForm(visit, registerForm);
      await registerByForm(visit.context, visit.solverId, form);
      dropMessage(visit);
      return done(visit, `The address ${spellAddress(form.account, form.chain)} is registered.`, SETTINGS);
    },
  },
};
