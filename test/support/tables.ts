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
