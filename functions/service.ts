import type { PortalContext } from '../shared/usecases/context.ts';
import { type App, createApp } from './http/app.ts';
import type { Endpoint } from './http/endpoint.ts';
import { openApiDocument } from './http/openapi.ts';
import { adminEndpoints } from './routes/admin.ts';
import { controlEndpoints } from './routes/control.ts';
import { solverEndpoints } from './routes/solver.ts';
import { venueEndpoints } from './routes/venue.ts';

export const allEndpoints: readonly Endpoint<PortalContext>[] = [
  ...venueEndpoints,
  ...solverEndpoints,
  ...adminEndpoints,
  ...controlEndpoints,
];

/** Everything that Fillwatch serves. `extra` is for the local server's own routes. */
export function createService(context: PortalContext, extra: readonly Endpoint<PortalContext>[] = []): App {
  const endpoints = [...allEndpoints, ...extra];
  const app = createApp(context, endpoints);
  app.get('/openapi.json', (exchange) => exchange.json(openApiDocument(endpoints, context.site.url)));
  return app;
}
