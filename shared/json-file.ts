import { readFileSync } from 'node:fs';
import { Refusal } from './errors.ts';

/** It drops the byte order mark that Windows editors add, and throws on bytes that are not UTF-8. */
export const utf8 = () => new TextDecoder('utf-8', { fatal: true });

export const isNotUtf8 = (error: unknown): boolean =>
  (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA';

export const NOT_UTF_8 = 'is not UTF-8 text. Save it as UTF-8: Windows PowerShell, for one, writes UTF-16 by default.';

/** The JSON in a file, still to be checked. `setting` names whatever gave the path. */
export function readJsonFile(setting: string, path: string): unknown {
  try {
    return JSON.parse(utf8().decode(readFileSync(path)));
  } catch (error) {
    const cause = isNotUtf8(error) ? NOT_UTF_8 : `cannot be read as JSON in UTF-8: ${(error as Error).message}`;
    throw new Refusal(400, `${setting}: ${path} ${cause}`);
  }
}

export const readPolicyFile = (path: string): unknown => readJsonFile('policy', path);
