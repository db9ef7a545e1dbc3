import { keepSession } from '../../functions/console/visit/cookies.ts';
import { CONSOLE, SIGN_IN } from '../../functions/console/visit/paths.ts';
import type { App } from '../../functions/http/app.ts';
import { accounts } from '../../shared/store/kinds/accounts.ts';
import { transact } from '../../shared/store/transact.ts';
import { openSolverSession } from '../../shared/usecases/access/sessions.ts';
import type { PortalContext } from '../../shared/usecases/context.ts';
import { hashOf, newSecret } from '../../shared/usecases/secrets.ts';
import { hasSampleMarket, SAMPLE_PAUSED_SOLVER } from './sample-market.ts';

const PATH = '/local/sample';

/**
 * Serves a link that signs in as the sample market's paused solver, and returns it. Unlike an emailed link it takes
 * one click and works until the server stops: it opens only a simulated solver, and only on loopback.
 */
export async function mountSampleLink(app: App, context: PortalContext): Promise<string | undefined> {
  if (!(await hasSampleMarket(context))) return undefined;
  const token = newSecret();
  app.get(PATH, async (exchange) => {
    if (hashOf(exchange.req.query('token') ?? '') !== hashOf(token)) return exchange.redirect(SIGN_IN);
    const secret = await transact(context, (tx) => {
      const email = tx.get(accounts, { solverId: SAMPLE_PAUSED_SOLVER })?.email;
      return email && openSolverSession(tx, SAMPLE_PAUSED_SOLVER, email);
    });
    if (secret) keepSession({ context, exchange }, 'solver', secret);
    return exchange.redirect(CONSOLE);
  });
  return `${context.site.url}${PATH}?token=${token}`;
}
