import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build, type Metafile } from 'esbuild';
import { FUNCTIONS } from '../shared/deployment.ts';

/** The AWS SDK is bundled in, so that Lambda runs the version that the tests ran. */
export const BUNDLE_OPTIONS = {
  absWorkingDir: fileURLToPath(new URL('..', import.meta.url)),
  bundle: true,
  platform: 'node',
  format: 'esm',
  // Lambda has Node 24, and the tests may have 20.
  target: 'node20',
  // The SDK's CommonJS build calls require(), which an ES module lacks.
  mainFields: ['module', 'main'],
  // Names and lines stay, so that a logged stack can be read without source maps, which slow a cold start.
  minifySyntax: true,
  outExtension: { '.js': '.mjs' },
} satisfies BuildOptions;

/** Writes `<directory>/<function>/index.mjs` for each function, and returns what went into them. */
export async function bundleFunctions(directory: string): Promise<Metafile> {
  const entryPoints = FUNCTIONS.map((name) => ({ in: `functions/lambda/${name}.ts`, out: join(name, 'index') }));
  const { metafile } = await build({ ...BUNDLE_OPTIONS, entryPoints, outdir: directory, metafile: true });
  return metafile;
}
