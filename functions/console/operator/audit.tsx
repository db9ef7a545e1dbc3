import type { AuditAnswer } from '../../../shared/contract/admin.ts';
import { pageQuery } from '../../../shared/contract/lists.ts';
import { listAudit } from '../../../shared/usecases/audit.ts';
import { inspectionPath } from '../paths.ts';
import { type OperatorVisit, type Route, readQuery } from '../route.ts';
import { Time } from '../ui/format.tsx';
import { Heading } from '../ui/parts.tsx';
import { Pager, Table } from '../ui/table.tsx';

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

const Key = ({ keyName, keyId }: AuditAnswer) => (
  <>
    <bdi>{keyName}</bdi>
    <code class="detail whole">{keyId}</code>
  </>
);

export const auditRoute: Route<OperatorVisit> = {
  path: '/audit',
  async page(visit) {
    const { data, cursor } = await listAudit(visit.context, readQuery(visit, pageQuery));
    const body = (
      <>
        <Heading title="Audit log">What operators have done, here or through the API, newest first.</Heading>
        <div class="card">
          <Table
            rows={data}
            empty="Nothing has been done yet."
            columns={[
              ['When', ({ at }) => <Time at={at} />],
              ['What', Action],
              ['Solver', ({ solverId }) => solverId && <a href={inspectionPath(solverId)}>{solverId}</a>],
              ['Key', Key],
              ['Why', ({ note }) => note && <span class="prose typed">{note}</span>],
            ]}
          />
          <Pager visit={visit} cursor={cursor} />
        </div>
      </>
    );
    return { title: 'Audit log', body };
  },
};
