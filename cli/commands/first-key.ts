import { DynamoTable, dynamoClient } from '../../shared/aws/dynamo-table.ts';
import { parse } from '../../shared/contract/parse.ts';
import { line } from '../../shared/contract/scalars.ts';
import { tableName } from '../../shared/deployment.ts';
import { Refusal } from '../../shared/errors.ts';
import { DEFAULT_POLICY } from '../../shared/rules/policy.ts';
import { systemClock } from '../../shared/system-clock.ts';
import { createKey } from '../../shared/usecases/access/keys.ts';
import type { Context } from '../../shared/usecases/context.ts';

/** How the audit log names a caller who had no key. */
const OPERATOR = { key: { id: 'aws-credentials', name: 'fillwatch first-key' } };

/** Writes an operator key straight to a deployment's table, with AWS credentials. The key alone goes to stdout. */
export async function firstKey(options: { table: string; name?: string }): Promise<void> {
  const table = parse(tableName, options.table, '--table');
  const name = parse(line(100), options.name ?? 'first operator key', '--name');
  const client = dynamoClient();
  const region = await client.config.region().catch(() => {
    throw new Refusal(400, 'AWS_REGION: is not set, and the AWS profile names no region');
  });
  const context: Context = {
    table: new DynamoTable(client, table),
    clock: systemClock,
    random: Math.random,
    metrics: { add() {} },
    policy: DEFAULT_POLICY,
    log: console,
    keyCache: new Map(),
  };
  try {
    const { id, key } = await createKey(context, { role: 'operator', name }, OPERATOR);
    console.error(`Made the operator key ${id}. It is shown once, and stored only as a hash.`);
    console.log(key);
  } catch (error) {
    throw explained(error as Error, table, region);
  } finally {
    client.destroy();
  }
}

function explained(error: Error, table: string, region: string): Refusal {
  if (error.name === 'ResourceNotFoundException')
    return new Refusal(
      404,
      `--table: this account has no table ${table} in ${region}. Use the stack's TableName output.`,
    );
  if (error.name === 'CredentialsProviderError')
    return new Refusal(401, `No usable AWS credentials. Set AWS_PROFILE, or sign in again. ${error.message}`);
  const { name, message } = error instanceof Refusal && error.cause instanceof Error ? error.cause : error;
  return new Refusal(503, `The key could not be written to ${table} in ${region}. ${name}: ${message}`);
}
