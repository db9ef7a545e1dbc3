// Stands in for Lambda's runtime: it loads one handler, and runs it on each event at the time that comes with it.
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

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
