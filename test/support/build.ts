import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/** Compiles the command as the package has it. It then starts much faster than through tsx. */
export default function setup({ provide }) {
  const built = mkdtempSync(resolve('.test-build-'));
  execFileSync('npx', ['tsc', '-p', 'tsconfig.build.json', '--declaration', 'false', '--outDir', built]);
  provide('command', join(built, 'cli/main.js'));

  // Outside the project, so that a Lambda's bundle finds no node_modules.
  const scratch = mkdtempSync(join(tmpdir(), 'fillwatch-test-'));
  provide('scratch', scratch);
  return () => {
    for (const folder of [built, scratch]) rmSync(folder, { recursive: true });
  };
}
