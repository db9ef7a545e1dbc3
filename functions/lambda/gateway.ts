import { handle, type LambdaEvent } from '@hono/aws-lambda';
import type { App } from '../http/app.ts';

type GatewayEvent = Extract<LambdaEvent, { rawPath: string }>;

/** Serves an app to an HTTP API's payloads of version 2, so that it sees the request that the local server would. */
export function behindGateway(app: App) {
  const serve = handle(app);
  return (event: GatewayEvent) =>
    serve({
      ...event,
      // API Gateway has decoded `rawPath`, and the adapter builds a URL from it, so it is encoded again.
      rawPath: event.rawPath.replace(/[\s#?\\%]/g, encodeURIComponent),
      // A Request of these methods cannot have a body, and the adapter would refuse it in words of its own.
      body: ['GET', 'HEAD'].includes(event.requestContext.http.method) ? null : event.body,
    });
}
