import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, it } from 'vitest';
import { scratch, shell } from '../command.ts';

const serve = (data, env = {}) => shell(env).refused('serve', '--port', '0', '--empty', '--data', data);

it('refuses a data folder that is a file', async () => {
  expect(await serve(scratch('file', ''))).toMatch(/^--data: .* cannot be written/);
});

it.each(['{"prod": "precious"}', 'precious'])('neither shows nor replaces a keys.json that holds %s', async (text) => {
  const file = scratch('keys.json', text);
  const said = await serve(dirname(file));
  expect([said.includes(file), said.includes('precious'), readFileSync(file, 'utf8')]).toEqual([true, false, text]);
});

it('refuses an operator key that no header can carry', async () => {
  expect(await serve(scratch('data'), { OPERATOR_API_KEY: 'clé' })).toContain('OPERATOR_API_KEY: must be');
});

it('does not repeat the value of an unknown option, which may be a key', async () => {
  expect(await shell().refused('serve', '--api-key=fw_secret')).toMatch(/unknown option '--api-key'\n/);
});
