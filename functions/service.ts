import type { PortalContext } from '../shared/usecases/context.ts';
import { type ConsoleOptions, createConsole } from './console/app.tsx';
import { CONSOLE } from './console/visit/paths.ts';
import { type App, createApp } from './http/app.ts';
import type { Endpoint } from './http/endpoint.ts';
import { openApiDocument } from './http/openapi.ts';
import { accountEndpoints } from './routes/admin/accounts.ts';
import { addressEndpoints } from './routes/admin/addresses.ts';
import { chainEndpoints } from './routes/admin/chains.ts';
import { checkEndpoints } from './routes/admin/check.ts';
import { incidentEndpoints } from './routes/admin/incidents.ts';
import { keyEndpoints } from './routes/admin/keys.ts';
import { overrideEndpoints } from './routes/admin/overrides.ts';
import { policyEndpoints } from './routes/admin/policy.ts';
import { switchEndpoints } from './routes/admin/switches.ts';
import { upkeepEndpoints } from './routes/admin/upkeep.ts';
import { solverEndpoints } from './routes/solver.ts';
import { venueEndpoints } from './routes/venue.ts';
import { webhookEndpoints } from './routes/webhooks.ts';

export const allEndpoints: readonly Endpoint<PortalContext>[] = [
  ...venueEndpoints,
  ...solverEndpoints,
  ...webhookEndpoints,
  ...policyEndpoints,
  ...accountEndpoints,
  ...addressEndpoints,
  ...keyEndpoints,
  ...chainEndpoints,
  ...upkeepEndpoints,
  ...checkEndpoints,
  ...overrideEndpoints,
  ...switchEndpoints,
  ...incidentEndpoints,
];

/** Everything that Fillwatch serves. The other parameters are for the local server's own routes and page. */
export function createService(
  context: PortalContext,
  extra: readonly Endpoint<PortalContext>[] = [],
  options?: ConsoleOptions,
): App {
  const endpoints = [...allEndpoints, ...extra];
  const app = createApp(context, endpoints);
  app.get('/openapi.json', (exchange) => exchange.json(openApiDocument(endpoints, context.site.url)));
  app.get('/', (exchange) => exchange.redirect(CONSOLE));
  app.route('/', createConsole(context, options));
  return app;
}
