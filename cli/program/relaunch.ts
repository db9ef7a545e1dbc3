import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** With a history in memory, each collection of young objects is slow. This gives them room, and so makes it rare. */
const FLAG = '--max-semi-space-size=64';

/** Runs a command that holds a whole history. Node reads the flag only as it starts, so it may take a second process. */
export async function withLargeHeap(command: () => Promise<void>): Promise<void> {
  const { execPath, execArgv, argv } = process;
  if (execArgv.includes(FLAG)) return command();
  const child = spawn(execPath, [FLAG, ...execArgv, ...argv.slice(1)], { stdio: 'inherit' });
  const pass = (signal: NodeJS.Signals) => child.kill(signal);
  process.on('SIGTERM', pass).on('SIGINT', pass);
  const [code, signal] = await once(child, 'exit');
  process.off('SIGTERM', pass).off('SIGINT', pass);
  if (signal) process.kill(process.pid, signal);
  else process.exitCode = code;
}
