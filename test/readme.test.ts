import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { freePort } from './support/dynamodb-local.ts';

test("the README's walk through the main job runs as written, and prints what it says", async () => {
  const port = await freePort();
  const [, walk] = readFileSync('README.md', 'utf8').replaceAll('8081', port).split(/^## /m);
  const [start, ...steps] = [...walk.matchAll(/```sh\n(.*?)```/gs)].map(([, block]) => block);

  const scratch = mkdtempSync(join(tmpdir(), 'fillwatch-readme-'));
  const server = spawn('bash', ['-c', start], {
    detached: true,
    stdio: 'ignore',
    env: { ...process.env, TMPDIR: scratch },
  });
  const exited = once(server, 'exit');
  onTestFinished(async () => {
    process.kill(-server.pid, 'SIGKILL');
    await exited;
    rmSync(scratch, { recursive: true, maxRetries: 5 });
  });
  await vi.waitFor(async () => expect((await fetch(`http://127.0.0.1:${port}/health`)).status).toBe(200), {
    timeout: 120_000,
  });

  let { stdout } = await promisify(execFile)('bash', ['-ec', steps.join('\n')]);
  expect(stdout).not.toContain('statusCode');
  const promised = [...steps.join('').matchAll(/# … (.*)/g)].map(([, text]) => text);
  expect(promised).toHaveLength(8);
  for (const text of promised) {
    expect(stdout).toContain(text);
    stdout = stdout.slice(stdout.indexOf(text));
  }
});

test('every link between the docs leads to a page and a heading', () => {
  const anchorsOf = (file) =>
    [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const pages = [
    'README.md',
    'CHANGELOG.md',
    ...readdirSync('docs')
      .filter((name) => name.endsWith('.md'))
      .map((name) => join('docs', name)),
  ];
  for (const page of pages) {
    for (const [link, path, anchor] of readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      expect(existsSync(target), `${page}: ${link}`).toBe(true);
      if (anchor) expect(anchorsOf(target), `${page}: ${link}`).toContain(anchor);
    }
  }
});
