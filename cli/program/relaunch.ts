import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** With a history in memory, each collection of young objects is slow. This gives them room, and so makes it rare. */
const FLAG = '--max-semi-space-size=64';
const SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const;

/** Runs a command that holds a whole history. Node reads the flag only as it starts, so it may take a second process. */
export async function withLargeHeap(command: () => Promise<void>): Promise<void> {
  const { execPath, execArgv, argv } = process;
  // A second process would not inherit a file that the shell has opened, as for `<(zcat history.gz)`.
  if (execArgv.includes(FLAG) || argv.some((arg) => /\/fd\/\d+$/.test(arg))) return command();
  const child = spawn(execPath, [FLAG, ...execArgv, ...argv.slice(1)], { stdio: 'inherit' });
  const pass = (signal: NodeJS.Signals) => child.kill(signal);
  for (const name of SIGNALS) process.on(name, pass);
  const [code, signal] = await once(child, 'exit');
  for (const name of SIGNALS) process.off(name, pass);
  if (signal) process.kill(process.pid, signal);
  else process.exitCode = code;
}
