import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { inject } from 'vitest';
import { bundleCommand } from '../../infra/bundler.ts';

// The command as the package ships it, with nothing installed beside it but the package's dependencies.
// A worker builds it when its first test needs it.

const installed = mkdtempSync(join(inject('scratch'), 'package-'));
const { bin, dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
copyFileSync('package.json', join(installed, 'package.json'));
for (const name of Object.keys(dependencies)) {
  const link = join(installed, 'node_modules', name);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(resolve('node_modules', name), link, 'junction');
}

export const command = join(installed, bin.fillwatch);
export const metafile = await bundleCommand(dirname(command));
