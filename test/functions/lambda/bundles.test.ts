import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FUNCTIONS } from '../../../shared/deployment.ts';
import { startInstance } from '../../infra/rehearsal/instance.ts';
import { bundles, metafile } from '../../infra/synthesis.ts';

const outputOf = (name) =>
  Object.values(metafile.outputs).find(({ entryPoint }) => entryPoint === `functions/lambda/${name}.ts`);

const filesIn = (name, pattern) => Object.keys(outputOf(name).inputs).filter((file) => pattern.test(file));

test.each(FUNCTIONS)(
  '%s loads outside the project with no settings, and names them on its first call',
  async (name) => {
    const invoke = startInstance({ directory: join(bundles, name), handler: 'index.handler', env: {}, record() {} });
    expect((await invoke({}, 0)).error).toContain('FILLWATCH_TABLE: is required');
  },
);

test.each(FUNCTIONS)("%s imports nothing but Node's own modules", (name) => {
  expect(outputOf(name).imports.filter(({ path }) => !isBuiltin(path))).toEqual([]);
});

test.each([
  ['viem', /node_modules\/viem\//, 'portal'],
  ['SES', /client-ses/, 'portal'],
  ['the console', /functions\/console/, 'portal'],
  ['Scheduler', /client-scheduler/, 'sweep'],
])("the venue's bundle is without %s", (_, pattern, other) => {
  expect(filesIn(other, pattern)).not.toEqual([]);
  expect(filesIn('venue', pattern)).toEqual([]);
});

test("the venue's bundle has zod's messages in one language", () => {
  expect(filesIn('venue', /zod\/.*\/locales\//)).toEqual([expect.stringMatching(/\/en\.js$/)]);
});

test('each bundle has the licences of the packages that are in it', () => {
  const licencesOf = (name) => readFileSync(join(bundles, name, 'THIRD-PARTY-LICENSES.txt'), 'utf8');
  const viem = readFileSync('node_modules/viem/LICENSE', 'utf8').trim();
  expect(licencesOf('portal')).toContain(viem);
  expect(licencesOf('venue')).not.toContain(viem);
});
