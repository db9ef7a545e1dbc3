import type { AuditAnswer } from '../../../shared/contract/admin.ts';
import { pageQuery } from '../../../shared/contract/lists.ts';
import { NEWCOMER } from '../../../shared/usecases/access/sign-up.ts';
import { listAudit } from '../../../shared/usecases/audit.ts';
import { readNames } from '../../../shared/usecases/records/directory.ts';
import { Time } from '../ui/format.tsx';
import { Badge, cardScreen } from '../ui/parts.tsx';
import { Pager, Table } from '../ui/table.tsx';
import { type OperatorVisit, type Route, readQuery } from '../visit/route.ts';
import { WhatWasDone } from './audit-entry.tsx';
import { SolverLink, solverInWords } from './parts.tsx';

/** Actors that are not keys. They go by id, since anyone could give a key one of these names. */
const NOT_KEYS = new Map([
  ['fillwatch', 'Fillwatch itself'],
  [NEWCOMER.id, NEWCOMER.name],
]);

const Author = ({ keyName, keyId }: AuditAnswer) =>
  NOT_KEYS.has(keyId) ? (
    <Badge tone="calm">{NOT_KEYS.get(keyId)}</Badge>
  ) : (
    <>
      <bdi>{keyName ?? 'An unnamed key'}</bdi>
      <code class="detail whole">{keyId}</code>
    </>
  );

export const auditRoute: Route<OperatorVisit> = {
  path: '/audit',
  async page(visit) {
    const { data, cursor, damaged } = await listAudit(visit.context, readQuery(visit, pageQuery));
    const names = await readNames(
      visit.context,
      data.flatMap(({ solverId }) => (solverId ? { solverId } : [])),
    );
    return cardScreen(
      'Audit log',
      <>
        <Table
          rows={data}
          empty="Nothing has been done yet."
          columns={[
            ['When', ({ at }) => <Time at={at} />],
            ['What', WhatWasDone],
            [
              'Solver',
              ({ solverId }) =>
                solverId && (
                  <SolverLink
                    solverId={solverId}
                    name={solverInWords({ solverId, name: names.get(solverId) ?? null })}
                  />
                ),
            ],
            ['By', Author],
            ['Why', ({ note }) => note && <span class="prose typed">{note}</span>],
          ]}
        />
        <Pager visit={visit} page={{ cursor, damaged }} />
      </>,
      'What operators have done, here or through the API, and who has signed up.',
    );
  },
};
