import type { AuditAnswer } from '../../../shared/contract/admin.ts';
import { pageQuery } from '../../../shared/contract/lists.ts';
import { FILLWATCH, listAudit } from '../../../shared/usecases/audit.ts';
import { Time } from '../ui/format.tsx';
import { Badge, Heading } from '../ui/parts.tsx';
import { Pager, Table } from '../ui/table.tsx';
import { type OperatorVisit, type Route, readQuery } from '../visit/route.ts';
import { SolverLink } from './parts.tsx';

const Action = ({ action, details }: AuditAnswer) => (
  <>
    <code class="strong">{action}</code>
    {Object.entries(details)
      .filter(([, value]) => value != null)
      .map(([name, value]) => (
        <span class="detail">
          {name}: <bdi>{typeof value === 'string' ? value : JSON.stringify(value)}</bdi>
        </span>
      ))}
  </>
);

const Author = ({ keyName, keyId }: AuditAnswer) =>
  keyId === FILLWATCH.id ? (
    <Badge tone="calm">Fillwatch itself</Badge>
  ) : (
    <>
      <bdi>{keyName}</bdi>
      <code class="detail whole">{keyId}</code>
    </>
  );

export const auditRoute: Route<OperatorVisit> = {
  path: '/audit',
  async page(visit) {
    const { data, cursor, damaged } = await listAudit(visit.context, readQuery(visit, pageQuery));
    const body = (
      <>
        <Heading title="Audit log">
          What operators have done, here or through the API, and the incidents that Fillwatch has declared.
        </Heading>
        <div class="card">
          <Table
            rows={data}
            empty="Nothing has been done yet."
            columns={[
              ['When', ({ at }) => <Time at={at} />],
              ['What', Action],
              ['Solver', ({ solverId }) => solverId && <SolverLink solverId={solverId} />],
              ['By', Author],
              ['Why', ({ note }) => note && <span class="prose typed">{note}</span>],
            ]}
          />
          <Pager visit={visit} cursor={cursor} damaged={damaged} />
        </div>
      </>
    );
    return { title: 'Audit log', body };
  },
};
