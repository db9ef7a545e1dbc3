import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { createService } from '../../functions/service.ts';
import { Connection, Reporter } from '../../shared/client/index.ts';
import { createKey } from '../../shared/usecases/access/keys.ts';
import { atMost } from './figures.ts';

const BUFFERED = 1000;
const DROPPED = 40_000;

/** How long a live event waits behind the fills that a full buffer has dropped. */
export async function overflow(fw) {
  const app = createService(fw.context);
  let requests = 0;
  const counted = (request) => {
    requests++;
    return app.fetch(request);
  };
  const server = serve({ fetch: counted, hostname: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const { key } = await createKey(fw.context, { role: 'venue' });
  const connection = new Connection({ url: `http://127.0.0.1:${server.address().port}`, key });
  const reporter = new Reporter(connection, { maxBuffered: BUFFERED, onDrop() {} });
  const solver = await fw.solver('overflowing');
  try {
    for (const event of solver.filled((BUFFERED + DROPPED) / 2)) reporter.report(event);
    await reporter.flush();
    const before = requests;
    const { status } = await reporter.report(solver.open());
    if (status !== 'recorded') throw new Error(`The live event was ${status}`);
    return atMost("a live event, once the reporter's buffer has dropped 40,000", requests - before, 2, 'requests');
  } finally {
    await reporter.close(1);
    server.close().closeAllConnections();
  }
}
