import { registerRequest, signedClaim } from '../../../shared/contract/registration.ts';
import { isMessageUnused, issueMessage, register } from '../../../shared/usecases/registration.ts';
import { SETTINGS } from '../paths.ts';
import { done, type Route, readForm, type SolverVisit } from '../route.ts';
import { Field, Form } from '../ui/form.tsx';
import { Card, Copyable, Heading } from '../ui/parts.tsx';

export const registerRoute: Route<SolverVisit> = {
  path: '/settings/register',
  async page({ context, solverId, form: { message: tried } }) {
    const isUnused = tried !== undefined && (await isMessageUnused(context, solverId, tried));
    const message = isUnused ? tried : await issueMessage(context, solverId);
    const isReplaced = tried !== undefined && !isUnused;
    const body = (
      <>
        <Heading title="Register an address">Show that it is yours by signing a message with it.</Heading>
        <Card
          title="1. Sign this message"
          about="On an EVM chain, sign it as a personal message (EIP-191), or with a contract wallet (EIP-1271). On Solana, sign its UTF-8 bytes."
        >
          {isReplaced && <p class="note warn">The last attempt used up its message. Sign this new one.</p>}
          <Copyable>{message}</Copyable>
        </Card>
        <Card title="2. Paste the signature">
          <Form action="register" submit="Register">
            <input type="hidden" name="message" value={message} />
            <Field name="account" label="Address" />
            <Field
              name="chain"
              label="Chain"
              hint="A chain id, such as 1 for Ethereum or 1151111081099710 for Solana."
            />
            <Field
              name="signature"
              label="Signature"
              hint="Hex on an EVM chain, base58 on Solana."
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
      // An attempt uses the message up, and a typing mistake should not cost a new signature.
      readForm(visit, signedClaim);
      await register(visit.context, visit.solverId, readForm(visit, registerRequest));
      return done(visit, 'address-added', SETTINGS);
    },
  },
};
