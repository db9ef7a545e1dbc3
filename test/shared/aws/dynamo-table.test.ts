import { expect, test } from 'vitest';
import { timeouts } from '../../../shared/aws/client-config.ts';
import { DynamoTable, dynamoClient } from '../../../shared/aws/dynamo-table.ts';
import { Refusal } from '../../../shared/errors.ts';
import { WriteConflict } from '../../../shared/store/table.ts';
import { cancelled, HANG_UP, jsonError, serveAws } from './stand-ins.ts';

// The answers that DynamoDB gives and DynamoDB Local never does.

const KEY = { pk: 'a', sk: 'b' };
const ON_THE_WIRE = { pk: { S: 'a' }, sk: { S: 'b' } };
const PUT = [{ put: { ...KEY, v: 1, rev: 2, data: {} }, rev: 1 }];
const RANGE = { partition: 'a', from: 'a', to: 'z', limit: 1 };

const ok = (body = {}) => ({ status: 200, body: JSON.stringify(body) });

async function tableAnswering(answer, config = {}) {
  const server = await serveAws(answer);
  return { ...server, table: new DynamoTable(dynamoClient({ ...server.config, ...config }), 'table') };
}

const errorsOfEachCall = (table) =>
  Promise.all([table.get([KEY]), table.query(RANGE), table.write(PUT)].map((call) => call.catch((error) => error)));

test.each(['ConditionalCheckFailed', 'TransactionConflict', 'ThrottlingError', 'ProvisionedThroughputExceeded'])(
  'a transaction cancelled by %s is a conflict, left to the write path to retry',
  async (code) => {
    const { table, requests } = await tableAnswering(() => cancelled('None', code));
    await expect(table.write(PUT)).rejects.toBeInstanceOf(WriteConflict);
    expect(requests).toHaveLength(1);
  },
);

test('a transaction that is also invalid is a fault, since no retry would mend it', async () => {
  const { table } = await tableAnswering(() => cancelled('ConditionalCheckFailed', 'ValidationError'));
  await expect(table.write(PUT)).rejects.toMatchObject({ name: 'TransactionCanceledException' });
});

test.each([
  ['ProvisionedThroughputExceededException', jsonError(400, 'ProvisionedThroughputExceededException')],
  ['ThrottlingException', jsonError(400, 'ThrottlingException')],
  ['RequestLimitExceeded', jsonError(400, 'RequestLimitExceeded')],
  ['TransactionInProgressException', jsonError(400, 'TransactionInProgressException')],
  ['a 500', jsonError(500, 'InternalServerError')],
  ['a 503 that is not JSON', { status: 503, body: '<html>Service Unavailable</html>' }],
  ['a reset', HANG_UP],
  ['silence', new Promise(() => {})],
])('%s is a 503', async (name, answer) => {
  const { table } = await tableAnswering(() => answer, { maxAttempts: 1, ...(name === 'silence' && timeouts(100)) });
  for (const error of await errorsOfEachCall(table))
    expect([error instanceof Refusal, error.status]).toEqual([true, 503]);
});

test('a refused connection is a 503', async () => {
  const { table, close } = await tableAnswering(ok);
  close();
  expect((await errorsOfEachCall(table)).map(({ status }) => status)).toEqual([503, 503, 503]);
});

test.each(['AccessDeniedException', 'ResourceNotFoundException', 'ValidationException'])(
  '%s is a fault of the deployment, and keeps its name for the log',
  async (type) => {
    const { table } = await tableAnswering(() => jsonError(400, type));
    expect((await errorsOfEachCall(table)).map(({ name }) => name)).toEqual([type, type, type]);
  },
);

test('a commit whose answer was lost is repeated under the same token', async () => {
  const { table, requests } = await tableAnswering(() => (requests.length === 1 ? HANG_UP : ok()));
  await table.write(PUT);
  const tokens = requests.map(({ body }) => JSON.parse(body).ClientRequestToken);
  expect(tokens).toEqual([expect.any(String), tokens[0]]);
});

test('unprocessed keys and the cursor of an empty page are handed on', async () => {
  const answer = ok({ UnprocessedKeys: { table: { Keys: [ON_THE_WIRE] } }, Items: [], LastEvaluatedKey: ON_THE_WIRE });
  const { table } = await tableAnswering(() => answer);
  expect(await table.get([KEY])).toEqual({ items: [], unprocessed: [KEY] });
  expect(await table.query(RANGE)).toEqual({ items: [], next: KEY });
});

test('the table is read consistently, which an index cannot be', async () => {
  const { table, requests } = await tableAnswering(() => ok());
  await table.get([KEY]);
  await table.query(RANGE);
  await table.query({ ...RANGE, index: 'list' });
  const [get, ...queries] = requests.map(({ body }) => JSON.parse(body));
  expect([get.RequestItems.table, ...queries].map((read) => read.ConsistentRead)).toEqual([true, true, false]);
});
