import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A folder for the whole run. It is outside the project, so that a bundle in it finds no node_modules. */
export default function setup({ provide }) {
  const scratch = mkdtempSync(join(tmpdir(), 'fillwatch-test-'));
  provide('scratch', scratch);
  return () => rmSync(scratch, { recursive: true });
}
