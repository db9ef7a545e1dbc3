import { chainName } from '../../../shared/contract/chain-names.ts';
import type { IncidentPreview, IncidentRequest } from '../../../shared/contract/incidents.ts';
import { iso, isoOrNull } from '../../../shared/contract/time.ts';
import { DAY } from '../../../shared/rules/time.ts';
import { plural } from '../../../shared/views/words.ts';
import { roughly, Time } from '../ui/format.tsx';
import { Facts } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { Until } from './incident-parts.tsx';
import { Few, type Names, PauseLink, SolverLink } from './parts.tsx';

/** Outages take hours. A longer span is more often a slip in a date. */
const USUAL_LENGTH = 2 * DAY;

interface Props {
  request: IncidentRequest;
  preview: IncidentPreview;
  names: Names;
  now: number;
}

/** Signs of a mistake in the form. */
function doubtsAbout({ request, preview, now }: Props): string[] {
  const { chain, from, to } = request;
  const isIdle = preview.misses === 0;
  const length = (to ?? now) - from;
  const isUnnamed = chain !== undefined && chainName(chain) === chain;
  return [
    isIdle && isUnnamed && `Fillwatch knows no chain by the id ${chain}. Is it mistyped?`,
    isIdle &&
      preview.complete &&
      'It excuses no miss so far, and releases nobody. If it should, check the chain and the times.',
    length > USUAL_LENGTH && `It covers ${roughly(length)}. Check the dates, and their years.`,
    !preview.complete && 'There is too much to look at in full, so it may excuse and void more than is shown here.',
  ].filter((doubt) => doubt !== false);
}

function Affected({ preview, names }: Props) {
  const { misses, solvers, pauses, complete, affected } = preview;
  return (
    <>
      <p class="strong">
        It would excuse {complete ? '' : 'at least '}
        {plural(misses, 'miss', 'misses')} of {plural(solvers, 'solver')}, and void {plural(pauses, 'pause')}. That
        cannot be undone.
      </p>
      <Table
        rows={affected}
        empty="Nobody is affected."
        columns={[
          ['Solver', ({ solverId }) => <SolverLink solverId={solverId} name={names.get(solverId)} />],
          ['Excuses', (solver) => plural(solver.misses, 'miss', 'misses')],
          [
            'Voids',
            ({ solverId, pauses }) => (
              <Few
                of={pauses}
                show={(pause) => (
                  <>
                    <PauseLink pause={{ ...pause, solverId }} /> ({pause.running ? 'running' : 'ended'})
                  </>
                )}
              />
            ),
          ],
        ]}
      />
      {solvers > affected.length && <p class="muted">And {plural(solvers - affected.length, 'more solver')}.</p>}
    </>
  );
}

export function Preview(props: Props) {
  const { request, preview, now } = props;
  const { from, to } = request;
  return (
    <>
      {doubtsAbout(props).map((doubt) => (
        <p class="note warn">{doubt}</p>
      ))}
      <Facts
        rows={[
          [
            'From',
            <>
              <Time at={iso(from)} /> ({from > now ? `in ${roughly(from - now)}` : `${roughly(now - from)} ago`})
            </>,
          ],
          ['To', <Until to={isoOrNull(to)} />],
          ['Note', <span class="typed">{request.note}</span>],
        ]}
      />
      {preview.misses > 0 && <Affected {...props} />}
      <p class="muted">It also excuses every order of that span that is found missed later.</p>
    </>
  );
}
