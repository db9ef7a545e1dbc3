const CHECK_EVERY = 200;

/** Calls `stop` once, when this process is asked to end. Ctrl-C under npm arrives twice, so a repeat is ignored. */
export function whenAskedToStop(stop: () => Promise<void>): void {
  const asked = new AbortController();
  const ask = () => asked.abort();
  asked.signal.addEventListener('abort', stop);
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, ask);

  // npx runs a command in a shell, which may die of a signal without passing it on.
  if (process.env.npm_lifecycle_event !== 'npx' || !process.env.npm_lifecycle_script?.includes('fillwatch')) return;
  const shell = process.ppid;
  setInterval(() => process.ppid !== shell && ask(), CHECK_EVERY).unref();
}
