import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { BUNDLE_OPTIONS, bundleFunctions } from '../../infra/bundler.ts';
import { amount, atMost, median } from './figures.ts';

const DOCUMENT_CLIENT = `
  export { DynamoDBClient } from '@aws-sdk/client-dynamodb';
  export { BatchGetCommand, DynamoDBDocumentClient, QueryCommand, TransactWriteCommand } from '@aws-sdk/lib-dynamodb';`;

/** How long a new process takes to import the venue's Lambda, against the DynamoDB document client bundled alike. */
export async function* coldImport() {
  const directory = mkdtempSync(join(tmpdir(), 'fillwatch-bench-'));
  try {
    await bundleFunctions(directory);
    const files = [join(directory, 'venue', 'index.mjs'), join(directory, 'bare.mjs')];
    await build({
      ...BUNDLE_OPTIONS,
      stdin: { contents: DOCUMENT_CLIENT, resolveDir: process.cwd() },
      outfile: files[1],
    });
    const times = files.map(() => []);
    for (let round = 0; round < 31; round++) for (const [i, file] of files.entries()) times[i].push(importTime(file));
    const [ours, bare] = times.map(median);
    yield atMost(
      "cold import of the venue's Lambda against the document client",
      ours / bare,
      2.2,
      '×',
      `${amount(ours, 'ms')} against ${amount(bare, 'ms')}`,
    );
  } finally {
    rmSync(directory, { recursive: true });
  }
}

function importTime(file) {
  const script = `const at = performance.now(); await import('${pathToFileURL(file)}'); console.log(String(performance.now() - at))`;
  return Number(execFileSync(process.execPath, ['--input-type=module', '--eval', script]));
}
