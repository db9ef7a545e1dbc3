import { restrictionsAnswer } from '../contract/answers.ts';
import type { LastLookAnswer } from '../contract/maker-answers.ts';
import type { LastLookSettings } from '../rules/makers/swap.ts';
import type { Restriction } from '../rules/selection/restriction.ts';
import type { AnnouncedBlackout } from '../rules/selection/selection.ts';
import { FillwatchError } from './error.ts';

/** What one poll brought. */
export interface Snapshot {
  etag: string | undefined;
  restrictions: readonly Restriction[];
  blackouts: readonly AnnouncedBlackout[];
  lastLook: { makers: ReadonlyMap<string, LastLookSettings>; others: LastLookSettings };
}

export function snapshotOf(answer: unknown, headers: Headers, url: string): Snapshot {
  const { solvers, blackouts, lastLook } = restrictionsAnswer.safeParse(answer).data ?? {};
  if (!solvers || !lastLook) throw new FillwatchError(`${url} did not answer with Fillwatch's restrictions`);
  return {
    etag: headers.get('etag') ?? undefined,
    restrictions: solvers as Restriction[],
    blackouts: blackouts as AnnouncedBlackout[],
    lastLook: byMaker(lastLook),
  };
}

const byMaker = ({ makers, ...others }: LastLookAnswer): Snapshot['lastLook'] => ({
  makers: new Map(makers.map(({ solverId, ...own }) => [solverId, own])),
  others,
});
