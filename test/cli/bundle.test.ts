import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { command, metafile } from '../support/build.ts';

const outputs = Object.entries(metafile.outputs);

/** The source files that are loaded with this output, whatever it goes on to do. */
function loadedWith(path, seen = new Set()) {
  if (seen.has(path)) return [];
  seen.add(path);
  const { inputs, imports } = metafile.outputs[path];
  const atOnce = imports.filter(({ kind, external }) => kind === 'import-statement' && !external);
  return [...Object.keys(inputs), ...atOnce.flatMap((imported) => loadedWith(imported.path, seen))];
}

const filesOf = (entry, pattern) =>
  loadedWith(outputs.find(([, { entryPoint }]) => entryPoint === entry)[0]).filter((file) => pattern.test(file));

test('the command needs no package but LevelDB', () => {
  // `ws` tries to require two native addons, and does without them.
  const imports = outputs.flatMap(([, output]) => output.imports).filter(({ kind }) => kind !== 'require-call');
  const needed = imports.filter(({ external, path }) => external && !isBuiltin(path));
  expect([...new Set(needed.map(({ path }) => path))]).toEqual(['classic-level']);
});

test.each([
  ['viem', /node_modules\/viem\//, 'serve'],
  ['the console', /functions\/console/, 'serve'],
  ['the AWS SDK', /@aws-sdk/, 'first-key'],
])('the command starts without %s', (_, pattern, user) => {
  expect(filesOf(`cli/commands/${user}.ts`, pattern)).not.toEqual([]);
  expect(filesOf('cli/main.ts', pattern)).toEqual([]);
});

test('the licences of the bundled packages lie beside the command', () => {
  const licences = readFileSync(join(dirname(command), 'THIRD-PARTY-LICENSES.txt'), 'utf8');
  for (const name of ['viem', 'commander', '@aws-sdk/client-dynamodb']) {
    expect(licences).toContain(`\n${name} `);
    expect(licences).toContain(readFileSync(`node_modules/${name}/LICENSE`, 'utf8').trim());
  }
  expect(licences).not.toContain('classic-level');
});
