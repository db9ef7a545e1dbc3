import { bundleFunctions } from './bundler.ts';
import { BUNDLES } from './settings.ts';

await bundleFunctions(BUNDLES);
