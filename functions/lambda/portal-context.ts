import { sesMailer } from '../../shared/aws/ses-mailer.ts';
import { readVariables } from '../../shared/deployment.ts';
import { httpWebhooks } from '../../shared/outbound/webhooks.ts';
import type { Context, PortalContext } from '../../shared/usecases/context.ts';

/** Adds what reaches solvers: mail, webhooks, and the links in them. */
export function portalContext(context: Context): PortalContext {
  const variables = readVariables('mail');
  return {
    ...context,
    site: { url: variables.FILLWATCH_URL, supportUrl: variables.FILLWATCH_SUPPORT_URL },
    mailer: sesMailer({ address: variables.FILLWATCH_SENDER, configurationSet: variables.FILLWATCH_CONFIGURATION_SET }),
    webhooks: httpWebhooks(),
  };
}
