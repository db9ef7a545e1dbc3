import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { startFillwatch } from '../support/fillwatch.ts';

const read = (path) => readFileSync(path, 'utf8');

test.each(['docs/integration.md', 'docs/client.md'])('all TypeScript in %s is an example, whole', (page) => {
  const blocks = [...read(page).matchAll(/^```ts\n(?:\/\/ )?(.*)\n([\s\S]*?)^```$/gm)];
  expect(blocks).not.toEqual([]);
  for (const [, path, code] of blocks) expect(code, path).toBe(read(path));
});

test("the guide's requests get the answers that it shows", async () => {
  const fillwatch = await startFillwatch();
  const shown = /^curl \$FILLWATCH_URL(\S+) .*<<JSON\n([^`]*)\nJSON\n```\n\n```json\n([^`]*)```/gm;
  const exchanges = [...read('docs/integration.md').matchAll(shown)];
  expect(exchanges).toHaveLength(2);
  for (const [, path, request, answer] of exchanges) {
    const body = request.replace(/\$NOW|\$\(\(NOW \+ (\d+)\)\)/g, (_, later = 0) => fillwatch.now() + Number(later));
    expect(await fillwatch.ok(fillwatch.keys.venue, 'POST', path, body)).toEqual(JSON.parse(answer));
  }
});

test('first-steps.ts prints what its comment says', async () => {
  const { url, keys } = await startFillwatch();
  const env = { FILLWATCH_URL: url, VENUE_API_KEY: keys.venue, TSX_TSCONFIG_PATH: 'examples/tsconfig.json' };
  const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', 'examples/first-steps.ts'], {
    env,
  });
  expect(read('examples/first-steps.ts')).toContain(`); // ${stdout}`);
});
