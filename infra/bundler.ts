import { writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build, type Metafile } from 'esbuild';
import { BUNDLE_NAMES } from '../shared/deployment.ts';
import { licencesOf } from './licences.ts';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** The AWS SDK is bundled in, so that Lambda runs the version that the tests ran. */
export const BUNDLE_OPTIONS = {
  absWorkingDir: ROOT,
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
  writeLicences(metafile);
  return metafile;
}

/**
 * Writes the command and its local server as `<directory>/main.js`, and returns what went into it. What a command
 * imports only when it runs goes into files beside that one, so that the other commands start without it.
 */
export async function bundleCommand(directory: string): Promise<Metafile> {
  const { metafile } = await build({
    ...BUNDLE_OPTIONS,
    entryPoints: ['cli/main.ts'],
    outdir: directory,
    outExtension: {},
    splitting: true,
    // LevelDB is a native addon.
    external: ['classic-level'],
    // Commander exists only as CommonJS, and calls require() for Node's own modules.
    banner: {
      js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
    },
    // The SDK warns that its later releases drop Node 20, which cannot affect the release that is bundled.
    define: { 'process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED': '"true"' },
    metafile: true,
  });
  writeLicences(metafile);
  return metafile;
}

/** Each folder is deployed or shipped whole, so each gets the licences of the code in it. */
function writeLicences({ outputs }: Metafile): void {
  for (const folder of new Set(Object.keys(outputs).map(dirname))) {
    const files = Object.entries(outputs).flatMap(([path, { inputs }]) =>
      dirname(path) === folder ? Object.keys(inputs) : [],
    );
    writeFileSync(resolve(ROOT, folder, 'THIRD-PARTY-LICENSES.txt'), licencesOf(files, ROOT));
  }
}
