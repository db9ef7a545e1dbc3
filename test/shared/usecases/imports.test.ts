import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';

const ROOT = 'shared/usecases';

/** A file's folder or, for a file at the top, its own name. */
const subjectOf = (path) => relative(ROOT, path).split(sep)[0];

// The linter finds cycles among files, and not among folders.
test("the use cases' folders import each other in one direction", () => {
  const files = readdirSync(ROOT, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
  let imports = files
    .map((name) => join(ROOT, name))
    .flatMap((path) =>
      [...readFileSync(path, 'utf8').matchAll(/from '(\.[^']*)'/g)].map(([, target]) => ({
        from: subjectOf(path),
        to: subjectOf(join(path, '..', target)),
        path,
      })),
    )
    .filter(({ from, to }) => from !== to);
  expect(imports.length).toBeGreaterThan(100);

  // An import can be part of a cycle only if another leads to it and another leads on from it.
  for (let before; before !== imports.length; ) {
    before = imports.length;
    const [importers, imported] = [new Set(imports.map(({ from }) => from)), new Set(imports.map(({ to }) => to))];
    imports = imports.filter(({ from, to }) => imported.has(from) && importers.has(to));
  }
  expect(imports.map(({ path, to }) => `${path} imports ${to}`)).toEqual([]);
});
