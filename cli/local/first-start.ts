import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { Refusal } from '../../shared/errors.ts';
import { createKey, findKey } from '../../shared/usecases/access/keys.ts';
import type { Context } from '../../shared/usecases/context.ts';
import { fileFailure } from '../terminal/output.ts';
import type { LocalParts } from './context.ts';
import { ensureSampleMarket, SAMPLE_PAUSED_SOLVER } from './sample-market.ts';

const localKeys = z.strictObject({ operator: z.string(), venue: z.string(), solver: z.string() }).partial();
/** The keys that the local server made itself. It keeps them in a file, to show them again on later starts. */
export type LocalKeys = z.infer<typeof localKeys>;

interface Options {
  data: string;
  empty: boolean;
  /** From the environment. It is never shown or written. */
  operatorKey: string | undefined;
}

async function readKeys(file: string): Promise<LocalKeys> {
  const text = await readFile(file, 'utf8').catch(fileFailure(file, 'read'));
  try {
    return localKeys.parse(JSON.parse(text));
  } catch {
    throw new Refusal(400, `--data: ${file} is not the local server's file of keys. Move it, or give another folder.`);
  }
}

/** Makes sure that there is an operator key and, in a table with no solvers yet, plays the sample market. */
export async function prepareData(
  context: Context,
  parts: LocalParts,
  { data, empty, operatorKey }: Options,
): Promise<LocalKeys> {
  const file = join(data, 'keys.json');
  const saved = existsSync(file) ? await readKeys(file) : {};
  const valid = async (secret?: string) => (secret && (await findKey(context, secret)) ? secret : undefined);
  const keys = {
    operator: await valid(saved.operator),
    venue: await valid(saved.venue),
    solver: await valid(saved.solver),
  };
  const make = (wanted: Parameters<typeof createKey>[1], secret?: string) =>
    createKey(context, wanted, undefined, secret).then(({ key }) => key);

  if (operatorKey) await make({ role: 'operator', name: 'OPERATOR_API_KEY' }, operatorKey);
  else keys.operator ??= await make({ role: 'operator', name: 'local server' });

  if (!empty && (await ensureSampleMarket(context, parts))) {
    keys.venue ??= await make({ role: 'venue', name: 'sample market' });
    keys.solver ??= await make({ role: 'solver', solverId: SAMPLE_PAUSED_SOLVER, name: 'sample market' });
  }
  if (Object.values(keys).some(Boolean)) {
    await mkdir(data, { recursive: true, mode: 0o700 });
    await writeFile(file, `${JSON.stringify(keys, null, 2)}\n`, { mode: 0o600 });
  }
  return keys;
}
