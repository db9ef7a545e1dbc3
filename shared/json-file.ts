import { readFileSync } from 'node:fs';
import { Refusal } from './errors.ts';

/** The JSON in a file, still to be checked. `setting` names whatever gave the path. */
export function readJsonFile(setting: string, path: string): unknown {
  try {
    // TextDecoder drops the byte order mark that Windows editors add.
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new Refusal(
      400,
      `${setting}: ${path} cannot be read as JSON: ${error instanceof Error ? error.message : error}`,
    );
  }
}

export const readPolicyFile = (path: string): unknown => readJsonFile('policy', path);
