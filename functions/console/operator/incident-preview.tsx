import type { IncidentPreview, IncidentRequest } from '../../../shared/contract/incidents.ts';
import { iso, isoOrNull } from '../../../shared/contract/time.ts';
import { previewInWords } from '../../../shared/views/incident.ts';
import { plural } from '../../../shared/views/words.ts';
import { roughly, Time } from '../ui/format.tsx';
import { Facts } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { Until } from './incident-parts.tsx';
import { Few, type Names, PauseLink, SolverLink } from './parts.tsx';

interface Props {
  request: IncidentRequest;
  preview: IncidentPreview;
  names: Names;
  now: number;
}

function Affected({ preview: { solvers, affected }, names }: Props) {
  return (
    <>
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
      {preview.warnings.map((doubt) => (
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
      {previewInWords(preview).map((sentence) => (
        <p>{sentence}</p>
      ))}
      {preview.misses > 0 && <Affected {...props} />}
    </>
  );
}
