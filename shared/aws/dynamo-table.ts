import { DynamoDBClient, type DynamoDBClientConfig, TransactionCanceledException } from '@aws-sdk/client-dynamodb';
import { BatchGetCommand, DynamoDBDocumentClient, QueryCommand, TransactWriteCommand } from '@aws-sdk/lib-dynamodb';
import { unavailable } from '../errors.ts';
import {
  type Action,
  INDEXES,
  type Item,
  type Key,
  type Position,
  type Query,
  type Revision,
  type Table,
  WriteConflict,
} from '../store/table.ts';
import { type SdkError, timeouts } from './client-config.ts';

export const dynamoClient = (config: DynamoDBClientConfig = {}): DynamoDBClient =>
  new DynamoDBClient({ ...timeouts(3000), ...config });

const CONFLICTS = new Set([
  'ConditionalCheckFailed',
  'TransactionConflict',
  'ThrottlingError',
  'ProvisionedThroughputExceeded',
]);

const OVERLOADS = new Set([
  'ProvisionedThroughputExceededException',
  'RequestLimitExceeded',
  'ThrottlingException',
  'TransactionInProgressException',
  'TimeoutError',
]);

export class DynamoTable implements Table {
  readonly #documents: DynamoDBDocumentClient;
  readonly #name: string;

  constructor(client: DynamoDBClient, name: string) {
    this.#documents = DynamoDBDocumentClient.from(client, { marshallOptions: { removeUndefinedValues: true } });
    this.#name = name;
  }

  async get(keys: readonly Key[]) {
    const command = new BatchGetCommand({ RequestItems: { [this.#name]: { Keys: [...keys], ConsistentRead: true } } });
    const { Responses, UnprocessedKeys } = await this.#documents.send(command).catch(translate);
    return {
      items: (Responses?.[this.#name] ?? []) as Item[],
      unprocessed: (UnprocessedKeys?.[this.#name]?.Keys ?? []) as Key[],
    };
  }

  async query({ index, partition, from, to, descending, limit, after }: Query) {
    const names = index ? INDEXES[index] : { partition: 'pk', sort: 'sk' };
    const command = new QueryCommand({
      TableName: this.#name,
      IndexName: index,
      ConsistentRead: !index,
      KeyConditionExpression: '#partition = :partition AND #sort BETWEEN :from AND :to',
      ExpressionAttributeNames: { '#partition': names.partition, '#sort': names.sort },
      ExpressionAttributeValues: { ':partition': partition, ':from': from, ':to': to },
      ScanIndexForward: !descending,
      Limit: limit,
      ExclusiveStartKey: after,
    });
    const { Items = [], LastEvaluatedKey } = await this.#documents.send(command).catch(translate);
    return { items: Items as Position[], next: LastEvaluatedKey as Position | undefined };
  }

  /**
   * Even one action goes as a transaction. The SDK repeats a timed-out transaction under the same token, so it applies
   * once; a repeated conditional put would report its own success as a conflict.
   */
  async write(actions: readonly Action[]) {
    const TransactItems = actions.map((action) => {
      const guarded = { TableName: this.#name, ...guard(action.rev) };
      if ('put' in action) return { Put: { ...guarded, Item: action.put } };
      if ('delete' in action) return { Delete: { ...guarded, Key: action.delete } };
      return { ConditionCheck: { ...guarded, Key: action.check } };
    });
    await this.#documents.send(new TransactWriteCommand({ TransactItems })).catch(translate);
  }
}

function guard(rev: Revision) {
  if (rev === undefined) return { ConditionExpression: 'attribute_not_exists(pk)' };
  if (rev !== null) return { ConditionExpression: 'rev = :rev', ExpressionAttributeValues: { ':rev': rev } };
  return {
    ConditionExpression: 'attribute_exists(pk) AND NOT attribute_type(rev, :number)',
    ExpressionAttributeValues: { ':number': 'N' },
  };
}

/** By now the SDK has made its own retries. What is left is a conflict, an outage, or a fault of ours. */
function translate(error: SdkError): never {
  if (error instanceof TransactionCanceledException) {
    const codes = (error.CancellationReasons ?? []).map(({ Code = 'None' }) => Code).filter((code) => code !== 'None');
    if (codes.every((code) => CONFLICTS.has(code))) throw new WriteConflict(codes.join(', '), { cause: error });
  }
  // The system's codes, such as ECONNRESET. Node's own, which begin with ERR_, are faults of the caller.
  const unreachable = /^E(?!RR_)[A-Z_]+$/.test(error.code ?? '');
  if (unreachable || OVERLOADS.has(error.name) || (error.$metadata?.httpStatusCode ?? 0) >= 500)
    throw unavailable(error);
  throw error;
}
