import type { Child } from 'hono/jsx';
import * as z from 'zod';
import { address } from '../../../shared/contract/address.ts';
import { pageQuery } from '../../../shared/contract/lists.ts';
import { email, label, line } from '../../../shared/contract/scalars.ts';
import { webhookRequest } from '../../../shared/contract/webhooks.ts';
import { listAddresses, removeAddress } from '../../../shared/usecases/addresses.ts';
import { listKeys, revokeKey } from '../../../shared/usecases/keys.ts';
import { createOwnKey, rename, requestEmailChange } from '../../../shared/usecases/settings.ts';
import { listSolversAt } from '../../../shared/usecases/sign-in.ts';
import { isSuppressed } from '../../../shared/usecases/suppressions.ts';
import { listDeliveries, removeWebhook, setWebhook } from '../../../shared/usecases/webhooks.ts';
import { linkSentScreen } from '../access/sign-in.tsx';
import { SETTINGS } from '../paths.ts';
import { done, type Route, readForm, readQuery, type Screen, type SolverVisit } from '../route.ts';
import { Copyable, Heading } from '../ui/parts.tsx';
import { Addresses, Keys, Profile, Webhook } from './sections.tsx';

/** An operator can give a solver more keys than it may make itself. */
const KEYS_SHOWN = 200;
const DELIVERIES_SHOWN = 10;

/** The answer to the form itself, so that the secret is in no URL and is never stored for showing. */
const secretScreen = (title: string, secret: string, use: Child): Screen => ({
  title,
  body: (
    <>
      <Heading title={title}>Copy it now. It is not shown again.</Heading>
      <div class="card">
        <Copyable>{secret}</Copyable>
        {use}
        <p>
          <a class="button primary" href={SETTINGS}>
            Back to settings
          </a>
        </p>
      </div>
    </>
  ),
});

export const settingsRoute: Route<SolverVisit> = {
  path: '/settings',
  async page(visit) {
    const { context, solverId, session } = visit;
    const { cursor } = readQuery(visit, pageQuery);
    const [keys, addresses, deliveries, suppressed, solvers] = await Promise.all([
      listKeys(context, { limit: KEYS_SHOWN }, solverId),
      listAddresses(context, solverId),
      listDeliveries(context, solverId, { limit: DELIVERIES_SHOWN, cursor }),
      isSuppressed(context, session.email),
      listSolversAt(context, session.email),
    ]);
    const body = (
      <>
        <Heading title="Settings" />
        <Profile visit={visit} suppressed={suppressed} solvers={solvers.length} />
        <Keys keys={keys.data} />
        <Addresses addresses={addresses} />
        <Webhook visit={visit} deliveries={deliveries} />
      </>
    );
    return { title: 'Settings', body };
  },
  actions: {
    async rename(visit) {
      await rename(visit.context, visit.solverId, readForm(visit, z.object({ name: line(100) })).name);
      return done(visit, 'renamed');
    },
    async 'change-email'(visit) {
      const form = readForm(visit, z.object({ email }));
      await requestEmailChange(visit.context, visit.session, form.email);
      return linkSentScreen(visit, form.email);
    },
    async 'create-key'(visit) {
      const { name } = readForm(visit, z.object({ name: line(100).optional() }));
      const key = await createOwnKey(visit.context, visit.solverId, name);
      const example = `curl ${visit.context.site.url}/api/v1/solver/reliability -H "x-api-key: $SOLVER_API_KEY"`;
      const use = (
        <>
          <p>
            Send it in the <code>x-api-key</code> header:
          </p>
          <Copyable>{example}</Copyable>
        </>
      );
      return secretScreen('Your new API key', key, use);
    },
    async 'revoke-key'(visit) {
      await revokeKey(visit.context, readForm(visit, z.object({ id: label })).id, { solverId: visit.solverId });
      return done(visit, 'key-revoked');
    },
    async unregister(visit) {
      await removeAddress(visit.context, visit.solverId, readForm(visit, z.object({ account: address })).account);
      return done(visit, 'address-removed');
    },
    async 'set-webhook'(visit) {
      const { url, secret } = await setWebhook(visit.context, visit.solverId, readForm(visit, webhookRequest).url);
      const use = (
        <p>
          Notices to <code>{url}</code> are signed with it. Any Standard Webhooks library can check them.
        </p>
      );
      return secretScreen("Your webhook's signing secret", secret, use);
    },
    async 'remove-webhook'(visit) {
      await removeWebhook(visit.context, visit.solverId);
      return done(visit, 'webhook-removed');
    },
  },
};
