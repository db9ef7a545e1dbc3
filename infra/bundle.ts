import { fileURLToPath } from 'node:url';
import { bundleCommand, bundleFunctions } from './bundler.ts';
import { BUNDLES } from './settings.ts';

await bundleFunctions(BUNDLES);
if (process.argv.includes('--command')) await bundleCommand(fileURLToPath(new URL('../dist/cli', import.meta.url)));
