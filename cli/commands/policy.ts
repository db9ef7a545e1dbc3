import { chainName } from '../../shared/contract/chain-names.ts';
import type { List } from '../../shared/contract/lists.ts';
import type { PolicyAnswer, PolicyChangeAnswer, PreviewAnswer } from '../../shared/contract/policy-answers.ts';
import { Refusal } from '../../shared/errors.ts';
import { readPolicyFile } from '../../shared/json-file.ts';
import { admin, adminList, listCommand, type Noted, PAGE_SIZE, type Remote, reportDamaged } from '../remote/service.ts';
import { remark, show } from '../terminal/output.ts';
import { table, when } from '../terminal/tables.ts';

export async function showPolicy(options: Remote & { layer?: boolean }): Promise<void> {
  const answer = await admin<PolicyAnswer>(options, 'GET', '/policy');
  for (const text of answer.ignored) remark(`Ignored: ${text}.`);
  if (answer.damaged) {
    reportDamaged(answer.damaged);
    // An empty layer that is saved and set again would erase the one that mending brings back.
    if (options.layer) return;
  }
  if (options.layer) return show({ json: true }, answer.policy, () => []);
  show(options, answer, ({ settings }) =>
    table(settings, {
      Setting: (row) => row.name,
      Chain: (row) => (row.chain ? chainName(row.chain) : 'all'),
      Value: (row) => String(row.value ?? 'unset'),
      From: (row) => row.layer,
      What: (row) => row.title,
    }),
  );
}

async function send(options: Noted, [method, route, heading]: typeof SET | typeof PREVIEW, policy: unknown) {
  const answer = await admin<PreviewAnswer>(options, method, route, { body: { policy, note: options.note } });
  for (const text of answer.warnings) remark(text);
  show(options, answer, ({ changes }) =>
    changes.length > 0 ? [heading, ...changes.map((change) => `  ${change}`)] : ['Nothing differs.'],
  );
}

const SET = ['PUT', '/policy', 'Changed:'] as const;
const PREVIEW = ['POST', '/policy/preview', 'It would change:'] as const;

export const previewPolicy = (file: string, options: Noted) => send(options, PREVIEW, readPolicyFile(file));

export const setPolicy = (file: string, options: Noted) => send(options, SET, readPolicyFile(file));

const HISTORY = '/policy/changes';

export const listChanges = listCommand<PolicyChangeAnswer>(HISTORY, {
  Id: (row) => row.id,
  Time: (row) => when(row.at),
  Key: (row) => row.by,
  Note: (row) => row.note,
  Changes: (row) => row.changes.join('; '),
});

/** A page of the history may be empty and still have a cursor. */
async function latestChange(options: Remote, cursor?: string): Promise<PolicyChangeAnswer | undefined> {
  const query = { limit: PAGE_SIZE, cursor };
  const { data, damaged, nextCursor } = await admin<List<PolicyChangeAnswer>>(options, 'GET', HISTORY, { query });
  if (damaged)
    throw new Refusal(409, `The latest change may be the damaged item ${damaged[0]}. Give the id of a change.`);
  return data[0] ?? (nextCursor ? latestChange(options, nextCursor) : undefined);
}

const changeWithId = async (options: Remote, id: string) =>
  (await adminList<PolicyChangeAnswer>({ ...options, limit: 'all' }, HISTORY)).find((change) => change.id === id);

export async function putBack(id: string | undefined, options: Noted): Promise<void> {
  const change = await (id === undefined ? latestChange(options) : changeWithId(options, id));
  if (!change) throw new Refusal(404, 'There is no such change. "fillwatch policy history" lists them.');
  await send(options, SET, change.before);
}
