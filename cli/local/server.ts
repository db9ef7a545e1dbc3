import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { createService } from '../../functions/service.ts';
import { Refusal } from '../../shared/errors.ts';
import { systemClock } from '../../shared/system-clock.ts';
import type { SweepContext } from '../../shared/usecases/context.ts';
import { upgradeTable } from '../../shared/usecases/upgrade/upgrade.ts';
import { type LocalParts, localContext } from './context.ts';
import { inboxPage } from './inbox.tsx';
import { ManualClock } from './manual-clock.ts';
import { runInRealTime } from './real-time.ts';
import { admitRequests } from './requests.ts';
import { localEndpoints } from './routes.ts';
import { mountSampleLink } from './sample-link.ts';
import type { Storage } from './storage.ts';
import { LocalTimers } from './timers.ts';

export interface ServerOptions extends Pick<LocalParts, 'policy' | 'log' | 'showMail'> {
  /** 0 picks a free one. */
  port: number;
  storage: Storage;
  supportUrl?: string;
  manualClock?: number;
  /** Runs before the first request is answered. */
  prepare(context: SweepContext, parts: LocalParts): Promise<void>;
}

export interface LocalServer {
  url: string;
  context: SweepContext;
  /** Opens the console as the sample market's paused solver, if the table has that market. */
  sampleLink: string | undefined;
  /** Lets the requests in flight and a running sweep finish first. */
  close(): Promise<void>;
}

const HOST = '127.0.0.1';

/** The whole service in one process, on loopback. */
export async function startServer({
  port,
  storage,
  supportUrl,
  manualClock,
  prepare,
  ...rest
}: ServerOptions): Promise<LocalServer> {
  const server = createServer();
  const requests = admitRequests(server);
  await once(server.listen(port, HOST), 'listening').catch((error) => {
    if (error.code === 'EACCES') throw new Refusal(403, `--port: this user may not listen on ${port}`);
    throw error.code === 'EADDRINUSE' ? new Refusal(409, `--port: ${port} is in use`) : error;
  });
  // A client that reuses a connection just as Node's default 5 s closes it would see a reset.
  server.keepAliveTimeout = 120_000;
  const url = `http://${HOST}:${(server.address() as AddressInfo).port}`;
  const parts = { ...rest, table: storage.table, timers: new LocalTimers(), site: { url, supportUrl } };
  const manual = manualClock === undefined ? undefined : localContext(parts, new ManualClock(manualClock));
  const context = manual ?? localContext(parts, systemClock);

  const stop = new AbortController();
  let scheduled: Promise<void> | undefined;
  const close = async () => {
    stop.abort();
    await Promise.all([requests.close(), scheduled]);
    await storage.close();
  };
  const ready = upgradeTable(context).then(() => prepare(context, parts));
  await ready.catch(async (error) => {
    await close();
    throw error;
  });
  if (!manual) scheduled = runInRealTime(context, storage, stop.signal);
  const app = createService(context, localEndpoints(manual), { inbox: inboxPage });
  const sampleLink = await mountSampleLink(app, context);
  requests.open(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  return { url, context, sampleLink, close };
}
