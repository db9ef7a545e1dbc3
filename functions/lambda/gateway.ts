import { handle, type LambdaEvent } from '@hono/aws-lambda';
import type { App } from '../http/app.ts';

type GatewayEvent = Extract<LambdaEvent, { rawPath: string }>;

/** Serves an app to an HTTP API's payloads of version 2, so that it sees the request that the local server would. */
export function behindGateway(app: App) {
  const serve = handle(app);
  return (event: GatewayEvent) =>
    serve({
      ...event,
      // Despite its name it arrives decoded, and the adapter pastes it into a URL.
      rawPath: event.rawPath.replace(/[\s#?\\%]/g, encodeURIComponent),
      // A Request of these methods cannot have a body, and the adapter would refuse it in words of its own.
      body: ['GET', 'HEAD'].includes(event.requestContext.http.method) ? null : event.body,
    });
}
