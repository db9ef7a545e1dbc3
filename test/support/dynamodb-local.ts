import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const hasJava = () => spawnSync('java', ['-version']).status === 0;

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** Starts an empty DynamoDB Local, in memory. */
export async function startDynamoDbLocal(jvmFlags = []) {
  const home = join(dirname(createRequire(import.meta.url).resolve('amplify-dynamodb-simulator')), 'emulator');
  const port = await freePort();
  const flags = ['-inMemory', '-sharedDb', '-disableTelemetry', '-port', String(port)];
  const java = spawn(
    'java',
    [...jvmFlags, '-Djava.library.path=DynamoDBLocal_lib', '-jar', 'DynamoDBLocal.jar', ...flags],
    {
      cwd: home,
      stdio: 'ignore',
      env: { ...process.env, AWS_EC2_METADATA_DISABLED: 'true', DDB_LOCAL_TELEMETRY: '0' },
    },
  );
  const exited = once(java, 'exit');
  process.once('exit', () => java.kill());
  const endpoint = `http://127.0.0.1:${port}`;
  for (let tries = 0; !(await fetch(endpoint).catch(() => false)); tries++) {
    if (java.exitCode !== null || tries > 1200) throw new Error('DynamoDB Local did not start');
    await sleep(100);
  }
  return {
    endpoint,
    async stop() {
      java.kill();
      await exited;
    },
  };
}
