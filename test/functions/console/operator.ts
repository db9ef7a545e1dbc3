import { expect } from 'vitest';
import { startFillwatch } from '../../support/fillwatch.ts';
import { operatorOf } from './visitor.ts';

export const HOME = '/console/operator';
export const chainPage = (chain) => `${HOME}/chains/${encodeURIComponent(chain)}`;
export const ACME = `${HOME}/solvers/@acme`;

/** A deployment with the solver acme, and an operator who is signed in to its console. */
export async function startAsOperator(options) {
  const fillwatch = await startFillwatch(options);
  const acme = await fillwatch.solver();
  const key = await fillwatch.admin('POST', '/keys', { role: 'operator', name: 'On call' });
  const visitor = await operatorOf(fillwatch, key.key);
  const newestEntry = async () => (await fillwatch.admin('GET', '/audit')).data[0];

  /**
   * Shows that a form does nothing without a note, nor before its question is answered. Then it says yes, and finds the
   * action in the audit log.
   */
  async function override(path, action, fields, audited) {
    const before = await newestEntry();
    const refused = await visitor.confirm(path, action, { ...fields, note: '  ' });
    expect([refused.status, refused.text]).toEqual([400, expect.stringContaining('Note is required.')]);
    const noted = { ...fields, note: 'Agreed by phone' };
    const question = await visitor.post(path, action, noted);
    expect([question.status, await newestEntry()]).toEqual([200, before]);
    const page = await visitor.confirm(path, action, noted);
    expect(page.status).toBe(200);
    expect(await newestEntry()).toMatchObject({ action: audited, keyId: key.id, keyName: 'On call', note: noted.note });
    return { ...page, question: question.text };
  }
  return { fillwatch, acme, key, visitor, override };
}

/** Two solvers that were filling fall silent on a chain, which then has a blackout that excuses two orders of each. */
export async function blackOut(fillwatch, chain) {
  const solvers = [await fillwatch.solver('north'), await fillwatch.solver('south')];
  await fillwatch.report(solvers.map((solver) => solver.filled(3, chain)));
  await fillwatch.wait(120);
  await fillwatch.report(solvers.map((solver) => [solver.open(chain), solver.open(chain)]));
  await fillwatch.wait(15 * 60);
  return solvers;
}
