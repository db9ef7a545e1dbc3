import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { BUNDLE_NAMES } from '../shared/deployment.ts';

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
  const entryPoints = BUNDLE_NAMES.map((name) => ({ in: `functions/lambda/${name}.ts`, out: join(name, 'index') }));
  const { metafile } = await build({ ...BUNDLE_OPTIONS, entryPoints, outdir: directory, metafile: true });
  return metafile;
}

const importsKeptApart = (files: readonly string[]): Plugin => ({
  name: 'imports kept apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\./ }, ({ importer }) => (files.includes(importer) ? { external: true } : undefined)),
});

/**
 * Puts the AWS SDK into the compiled files of `directory`. As a dependency it would be installed at its newest, and its
 * parts drop versions of Node that this package supports, in releases that every range allows.
 */
export async function bundleSdk(directory: string): Promise<void> {
  const files = readdirSync(directory).flatMap((name) => (name.endsWith('.js') ? join(directory, name) : []));
  await build({
    ...BUNDLE_OPTIONS,
    entryPoints: files,
    outdir: directory,
    outExtension: {},
    allowOverwrite: true,
    splitting: true,
    chunkNames: 'sdk/[name]-[hash]',
    plugins: [importsKeptApart(files)],
    define: { 'process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED': '"true"' },
  });
}
