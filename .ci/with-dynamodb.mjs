// Runs a command with the local server's --dynamodb pointed at a fresh DynamoDB Local.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { startDynamoDbLocal } from '../test/support/dynamodb-local.ts';

const { endpoint, stop } = await startDynamoDbLocal();
const [command, ...args] = process.argv.slice(2);
const env = { ...process.env, FILLWATCH_START: `npm start -- --dynamodb ${endpoint}` };
const [code] = await once(spawn(command, args, { env, stdio: 'inherit' }), 'exit');
await stop();
process.exitCode = code ?? 1;
