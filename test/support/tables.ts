import { randomUUID } from 'node:crypto';
import { MemoryLevel } from 'memory-level';
import { describe, inject } from 'vitest';
import { dynamoStorage } from '../../cli/local/storage.ts';
import { LevelTable } from '../../shared/store/level-table.ts';

/** The endpoint of this run's DynamoDB Local, or null without Java. */
export const dynamodb = inject('dynamodb');

export async function memoryStorage() {
  const level = new MemoryLevel();
  const table = new LevelTable(level);
  return { table, tidy: (now) => table.deleteExpired(now), close: () => level.close() };
}

/** Defines the same tests twice. `define` gets a function that opens an empty storage. */
export function onBothTables(name, define) {
  describe(`${name}, on the embedded table`, () => define(memoryStorage));
  describe.skipIf(!dynamodb)(`${name}, on DynamoDB Local`, () => define(() => dynamoStorage(dynamodb, randomUUID())));
}

/** From now on, each query of an index gives what it gave the first time, as DynamoDB's may for a while. */
export function freezeIndexes({ context: { table } }) {
  const [query, answers] = [table.query.bind(table), new Map()];
  table.query = (request) => {
    if (!request.index) return query(request);
    const key = JSON.stringify(request);
    if (!answers.has(key)) answers.set(key, query(request));
    return answers.get(key);
  };
}
