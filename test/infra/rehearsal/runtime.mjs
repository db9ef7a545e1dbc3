// Stands in for Lambda's runtime: it loads one handler, and runs it on each event at the time that comes with it.
import { randomUUID } from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { createInterface } from 'node:readline';
import timers from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

// Time here is the event's, so nothing need sit through a long sleep, such as the one before sign-in answers.
const sleep = timers.setTimeout;
timers.setTimeout = (ms, ...rest) => sleep(Math.min(ms, 200), ...rest);
syncBuiltinESMExports();

const [file, name] = process.argv[2].split('.');
const handler = (await import(pathToFileURL(`${file}.mjs`)))[name];
const invokedFunctionArn = process.argv[3];

for await (const line of createInterface({ input: process.stdin })) {
  const { event, now } = JSON.parse(line);
  Date.now = () => now;
  const outcome = await handler(event, { awsRequestId: randomUUID(), invokedFunctionArn }).then(
    (result) => ({ result }),
    (error) => ({ error: error.message }),
  );
  // On the stream of the logs, so that it comes after them.
  console.log(JSON.stringify({ outcome }));
}
