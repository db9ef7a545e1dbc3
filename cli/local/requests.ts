import { once } from 'node:events';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { finished } from 'node:stream/promises';
import { SECOND } from '../../shared/rules/time.ts';

type Listener = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** As long as a request may take on AWS. */
const GRACE = 30 * SECOND;

/** Answers a server's requests: with 503 until `open` and after `close`, which lets those in flight finish. */
export function admitRequests(server: Server) {
  const inFlight = new Set<Promise<unknown>>();
  let listener: Listener | undefined;
  server.on('request', async (request, response) => {
    if (!listener) {
      response.writeHead(503, { 'retry-after': '1', connection: 'close' }).end();
      return;
    }
    // A handler can outlast a caller who hangs up, and still needs the table.
    const work = Promise.allSettled([listener(request, response), finished(response)]);
    inFlight.add(work);
    await work;
    inFlight.delete(work);
  });
  return {
    open(answer: Listener): void {
      listener = answer;
    },
    async close(): Promise<void> {
      listener = undefined;
      server.close();
      await Promise.race([Promise.all(inFlight), once(AbortSignal.timeout(GRACE), 'abort')]);
      server.closeAllConnections();
    },
  };
}
