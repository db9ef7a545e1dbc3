import {
  DescribeTableCommand,
  type DynamoDBClient,
  type KeySchemaElement,
  ResourceNotFoundException,
} from '@aws-sdk/client-dynamodb';
import { INDEXES } from '../store/table.ts';

/** Why Fillwatch cannot work on this table, as the end of a sentence about it, or nothing if it can. */
export async function objectionToTable(client: DynamoDBClient, name: string): Promise<string | undefined> {
  const answer = await client.send(new DescribeTableCommand({ TableName: name })).catch((error) => {
    if (!(error instanceof ResourceNotFoundException)) throw error;
  });
  if (!answer?.Table) return 'does not exist in this account and region';
  const { TableStatus, KeySchema, AttributeDefinitions = [], GlobalSecondaryIndexes = [] } = answer.Table;
  const isText = (name: string) =>
    AttributeDefinitions.some(({ AttributeName, AttributeType }) => AttributeName === name && AttributeType === 'S');
  const hasKeys = (schema: KeySchemaElement[] | undefined, ...names: string[]) =>
    names.every((name, i) => schema?.[i]?.AttributeName === name && isText(name));
  const isReady = (status: string | undefined) => status === 'ACTIVE' || status === 'UPDATING';

  if (!isReady(TableStatus)) return `is not ready: its status is ${TableStatus}`;
  if (!hasKeys(KeySchema, 'pk', 'sk')) return 'does not have the string keys pk and sk';
  for (const [wanted, { partition, sort }] of Object.entries(INDEXES)) {
    const index = GlobalSecondaryIndexes.find(({ IndexName }) => IndexName === wanted);
    if (!hasKeys(index?.KeySchema, partition, sort))
      return `lacks the index ${wanted}, with the string keys ${partition} and ${sort}`;
    if (!isReady(index?.IndexStatus)) return `is not ready: its index ${wanted} is ${index?.IndexStatus}`;
  }
  return undefined;
}
