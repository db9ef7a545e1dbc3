import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The folder of the package that a file belongs to. Packages nest, so the last `node_modules` counts. */
const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice)\b/i;

/** The licences and notices of the packages that `files` come from. Most ask to be passed on with any copy of their code. */
export function licencesOf(files: readonly string[], root: string): string {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const sections = new Set([...folders].map((folder) => sectionOf(join(root, folder))));
  return `${['This bundle includes code from the packages below.', ...[...sections].sort()].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}

function sectionOf(folder: string): string {
  const read = (file: string) => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json'));
  const texts = readdirSync(folder).filter((file) => LEGAL_FILE.test(file));
  return [`${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
}
