import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { dynamoStorage } from '../../../cli/local/storage.ts';
import { runFirstKey } from '../../infra/rehearsal/users.ts';
import { jsonError, serveAws } from '../../shared/aws/stand-ins.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { dynamodb } from '../../support/tables.ts';

test.skipIf(!dynamodb)('it prints only a working operator key, and leaves an audit entry without it', async () => {
  const table = randomUUID();
  const fillwatch = await startFillwatch({ storage: () => dynamoStorage(dynamodb, table) });
  const key = await runFirstKey({ table, name: 'on call' });
  const { data } = await fillwatch.ok(key, 'GET', '/api/v1/admin/audit');
  expect(data).toMatchObject([
    { keyId: 'aws-credentials', action: 'key.create', details: { role: 'operator', name: 'on call' } },
  ]);
  expect(JSON.stringify(data)).not.toContain(key);
});

test.each([
  [
    'a missing table',
    { table: 'absent' },
    jsonError(400, 'ResourceNotFoundException'),
    '--table: this account has no table absent in eu-west-1',
  ],
  [
    'a denial',
    { table: 'theirs' },
    jsonError(400, 'AccessDeniedException', 'Not you'),
    'AccessDeniedException: Not you',
  ],
  [
    'an outage',
    { table: 'ours' },
    jsonError(500, 'InternalServerError'),
    'could not be written to ours in eu-west-1. InternalServerError',
  ],
  ['an ARN', { table: 'arn:aws:dynamodb:::table/ours' }, undefined, "--table: must be a DynamoDB table's name"],
  ['an empty name', { table: 'ours', name: ' ' }, undefined, '--name: must not be empty'],
])('%s is explained', async (_, options, answer, message) => {
  const { endpoint } = await serveAws(() => answer);
  await expect(runFirstKey(options, { AWS_ENDPOINT_URL: endpoint })).rejects.toThrow(message);
});
