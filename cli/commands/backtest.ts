import { fstatSync } from 'node:fs';
import { access, constants, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { parse } from '../../shared/contract/parse.ts';
import { deploymentPolicy } from '../../shared/contract/policy.ts';
import { time } from '../../shared/contract/time.ts';
import { Refusal } from '../../shared/errors.ts';
import { readPolicyFile } from '../../shared/json-file.ts';
import { DEFAULT_POLICY } from '../../shared/rules/policy.ts';
import { reportPage } from '../backtest/page.ts';
import { backtestOf, type NamedPolicy } from '../backtest/report.ts';
import { reportLines } from '../backtest/terminal.ts';
import { warningsOn } from '../backtest/words.ts';
import { readAddressFile } from '../history/addresses.ts';
import { inUtc } from '../history/cells.ts';
import { loadHistory } from '../history/load.ts';
import { type Format, fileFailure, remark, show } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';

export interface BacktestOptions extends Format {
  policy?: string[];
  addresses?: string;
  infer: boolean;
  until?: string;
  utc?: boolean;
  html?: string;
}

const DEFAULTS = 'default';

export async function backtest(file: string, options: BacktestOptions): Promise<void> {
  const { policy: paths = [DEFAULTS], infer, html, utc } = options;
  // Everything else is checked before the history, which may take a while.
  const policies = readPolicies([...new Set(paths)]);
  const until = parse(time.optional(), utc && options.until ? inUtc(options.until) : options.until, '--until');
  const addresses = options.addresses === undefined ? new Map() : readAddressFile(options.addresses);
  if (html !== undefined) await checkPagePath(html, [file, ...paths, options.addresses ?? '']);

  // The history is most of the heap, which V8 would let grow to several times that before it collects any garbage.
  setFlagsFromString('--heap-growing-percent=25');
  const report = await withProgress(async (progress) =>
    backtestOf(await loadHistory({ path: file, utc }, until, progress), policies, { addresses, infer }, progress),
  );
  if (html !== undefined) {
    const title = file === '-' ? 'standard input' : basename(file);
    await writeFile(html, await reportPage(report, title)).catch(fileFailure(html, 'written'));
    remark(`Wrote ${html}`);
  }
  show(options, { warnings: warningsOn(report), ...report }, reportLines);
}

/** A policy goes by its file's name, or by its whole path if another has that name. */
function readPolicies(paths: readonly string[]): NamedPolicy[] {
  const short = (path: string) => basename(path).replace(/\.json$/i, '');
  return paths.map((path) => {
    if (path === DEFAULTS) return { name: DEFAULTS, settings: DEFAULT_POLICY };
    const name = paths.some((other) => other !== path && short(other) === short(path)) ? path : short(path);
    const override = readPolicyFile(path);
    try {
      return { name, settings: deploymentPolicy(override) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(
        400,
        error.messages.map((message) => `${path}: ${message}`),
      );
    }
  });
}

async function checkPagePath(path: string, inputs: readonly string[]): Promise<void> {
  await access(dirname(path), constants.W_OK).catch(fileFailure(path, 'written'));
  const identify = async (each: string) => {
    const found = each === '-' ? fstatSync(0) : await stat(each).catch(() => undefined);
    return found && `${found.dev} ${found.ino}`;
  };
  const [page, ...read] = await Promise.all([resolve(path), ...inputs].map(identify));
  if (page && read.includes(page)) throw new Refusal(400, `--html: ${path} is an input, and would be overwritten`);
}
