import type { MendAnswer } from '../../shared/contract/mend.ts';
import { admin, type Noted } from '../remote/service.ts';
import { show } from '../terminal/output.ts';

export async function mend(pk: string, sk: string, options: Noted): Promise<void> {
  const answer = await admin<MendAnswer>(options, 'POST', '/mend', { body: { pk, sk, note: options.note } });
  show(options, answer, ({ item, result, explanation, copy }) => [
    `${item} was ${result}. ${explanation}`,
    `The table keeps what it held for 30 days, as ${copy}.`,
  ]);
}
