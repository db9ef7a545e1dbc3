import { readFileSync } from 'node:fs';
import { Refusal } from './errors.ts';

/** The JSON in a policy file, still to be checked by `deploymentPolicy`. */
export function readPolicyFile(path: string): unknown {
  try {
    // TextDecoder drops the byte order mark that Windows editors add.
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new Refusal(400, `policy: ${path} cannot be read as JSON: ${error instanceof Error ? error.message : error}`);
  }
}
