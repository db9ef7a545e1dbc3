import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ClassicLevel } from 'classic-level';
import { Refusal } from '../../shared/errors.ts';
import { LevelTable } from '../../shared/store/level-table.ts';
import type { Table } from '../../shared/store/table.ts';
import { fileFailure } from '../terminal/output.ts';

export interface Storage {
  table: Table;
  /** Frees the space of expired items. */
  tidy(now: number): Promise<void>;
  close(): Promise<void>;
}

export async function embeddedStorage(directory: string): Promise<Storage> {
  await mkdir(directory, { recursive: true, mode: 0o700 }).catch(fileFailure(`--data: "${directory}"`, 'written'));
  const level = new ClassicLevel(join(directory, 'table'));
  await level.open().catch((error) => {
    if (error.cause?.code !== 'LEVEL_LOCKED') throw error;
    throw new Refusal(409, `--data: another server is using ${directory}`);
  });
  const table = new LevelTable(level);
  return { table, tidy: (now) => table.deleteExpired(now), close: () => level.close() };
}

/** For DynamoDB Local and its like, which take any credentials. Real ones are never picked up. */
export async function dynamoStorage(endpoint: string, name: string): Promise<Storage> {
  const [{ DynamoTable, dynamoClient }, { createTable }] = await Promise.all([
    import('../../shared/aws/dynamo-table.ts'),
    import('../../shared/aws/create-table.ts'),
  ]);
  const client = dynamoClient({
    endpoint,
    region: 'us-east-1',
    credentials: { accessKeyId: 'local', secretAccessKey: 'local' },
  });
  await createTable(client, name).catch((error) => {
    throw new Refusal(503, `--dynamodb: the table could not be created: ${error.message || error.code}`, {
      cause: error,
    });
  });
  return { table: new DynamoTable(client, name), tidy: async () => {}, close: async () => client.destroy() };
}
