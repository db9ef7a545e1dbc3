import type { Child } from 'hono/jsx';
import type { SolversPauseAnswer } from '../../../shared/contract/pause-answers.ts';
import { MOST_EXCUSED } from '../../../shared/usecases/records/excuses.ts';
import { plural, whereOf } from '../../../shared/views/words.ts';
import { Form, type FormProps, NoteField } from '../ui/form.tsx';
import { capitalised } from '../ui/format.tsx';
import { Card } from '../ui/parts.tsx';
import { inspectionPath, pausePath } from '../visit/paths.ts';

/** Names by solver id, for those that have one. */
export type Names = ReadonlyMap<string, string>;

export const SolverLink = ({ solverId, name }: { solverId: string; name?: string | null }) => (
  <a href={inspectionPath(solverId)}>
    <bdi>{name ?? solverId}</bdi>
  </a>
);

/** Solvers choose their own names, so where it matters which one is meant, the id goes with it. */
export const solverInWords = ({ solverId, name }: { solverId: string; name: string | null }): string =>
  name === null || name === solverId ? solverId : `${name} (${solverId})`;

export const PauseLink = ({ pause }: { pause: Pick<SolversPauseAnswer, 'solverId' | 'id' | 'scope' | 'chain'> }) => (
  <a href={pausePath(inspectionPath(pause.solverId), pause.id)}>{capitalised(whereOf(pause))}</a>
);

/** Something that an operator can do, with a form that asks only why. */
export const ActionCard = ({ title, about, ...form }: FormProps & { title: string; about: string }) => (
  <Card title={title} about={about}>
    <Form {...form}>
      <NoteField />
    </Form>
  </Card>
);

interface FewProps<Item> {
  of: readonly Item[];
  most?: number;
  show(item: Item): Child;
}

/** The first few of a list, side by side, and how many are left out. */
export function Few<Item>({ of, most = of.length, show }: FewProps<Item>) {
  if (of.length === 0) return null;
  return (
    <span class="few">
      {of.slice(0, most).map((item) => (
        <span>{show(item)}</span>
      ))}
      {of.length > most && <span class="muted">and {of.length - most} more</span>}
    </span>
  );
}

export const excusedInWords = (count: number): string =>
  `${count === MOST_EXCUSED ? 'At least ' : ''}${plural(count, 'miss', 'misses')}`;
