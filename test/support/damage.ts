import { revisionOf } from '../../shared/store/table.ts';

/** Changes a stored item in place, as a slip in the AWS console would. It gives a function that puts it back. */
export async function damage({ table }, key, change = (item) => Object.assign(item, { data: 'nonsense' })) {
  const read = async () => (await table.get([key])).items[0];
  const [whole, item] = [await read(), await read()];
  change(item);
  await table.write([{ put: item, rev: whole.rev }]);
  return async () => table.write([{ put: whole, rev: revisionOf(await read()) }]);
}

export const scopeKey = (solverId, scope = 'solver') => ({ pk: `solver#${solverId}`, sk: `scope#${scope}` });
