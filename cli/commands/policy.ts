import { chainName } from '../../shared/contract/chain-names.ts';
import type { List } from '../../shared/contract/lists.ts';
import type { PolicyAnswer, PolicyChangeAnswer } from '../../shared/contract/policy-answers.ts';
import { Refusal } from '../../shared/errors.ts';
import { readPolicyFile } from '../../shared/json-file.ts';
import { admin, firstItems, listCommand, type Noted, type Remote } from '../remote/service.ts';
import { remark, show } from '../terminal/output.ts';
import { table, when } from '../terminal/tables.ts';

export async function showPolicy(options: Remote & { layer?: boolean }): Promise<void> {
  const answer = await admin<PolicyAnswer>(options, 'GET', '/policy');
  for (const text of answer.ignored) remark(`Ignored: ${text}.`);
  if (options.layer) return show({ json: true }, answer.policy, () => []);
  show(options, answer, ({ settings }) =>
    table(settings, {
      Setting: (row) => row.name,
      Chain: (row) => (row.chain ? chainName(row.chain) : 'all'),
      Value: (row) => String(row.value ?? 'unset'),
      From: (row) => row.layer,
    }),
  );
}

async function send(options: Noted, [method, route, heading]: typeof SET | typeof PREVIEW, policy: unknown) {
  const answer = await admin<{ changes: string[] }>(options, method, route, { body: { policy, note: options.note } });
  show(options, answer, ({ changes }) =>
    changes.length > 0 ? [heading, ...changes.map((change) => `  ${change}`)] : ['Nothing differs.'],
  );
}

const SET = ['PUT', '/policy', 'Changed:'] as const;
const PREVIEW = ['POST', '/policy/preview', 'It would change:'] as const;

export const previewPolicy = (file: string, options: Noted) => send(options, PREVIEW, readPolicyFile(file));

export const setPolicy = (file: string, options: Noted) => send(options, SET, readPolicyFile(file));

export const listChanges = listCommand<PolicyChangeAnswer>('/policy/changes', {
  Id: (row) => row.id,
  Time: (row) => when(row.at),
  Key: (row) => row.by,
  Note: (row) => row.note,
  Changes: (row) => row.changes.join('; '),
});

export async function putBack(id: string | undefined, options: Noted): Promise<void> {
  const changes = await firstItems({ ...options, limit: 'all' }, async (query) => {
    const page = await admin<List<PolicyChangeAnswer>>(options, 'GET', '/policy/changes', { query });
    if (id !== undefined) return page;
    if (page.damaged)
      throw new Refusal(409, `The latest change may be the damaged item ${page.damaged[0]}. Give the id of a change.`);
    return page.data.length > 0 ? { ...page, nextCursor: null } : page;
  });
  const change = changes.find((entry) => id === undefined || entry.id === id);
  if (!change) throw new Refusal(404, 'There is no such change. "fillwatch policy history" lists them.');
  await send(options, SET, change.before);
}
