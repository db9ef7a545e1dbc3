import { fileURLToPath } from 'node:url';
import { bundleFunctions, bundleSdk } from './bundler.ts';
import { BUNDLES } from './settings.ts';

await bundleFunctions(BUNDLES);
if (process.argv.includes('--sdk')) await bundleSdk(fileURLToPath(new URL('../dist/shared/aws', import.meta.url)));
