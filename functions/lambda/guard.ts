import type { CloudFormationCustomResourceEvent } from 'aws-lambda';

/** A table's name has no space. */
const OWN_TABLE = "the stack's own";

/**
 * CloudFormation calls it with a deployment's `table` setting. It fails one that drops the setting, which would
 * serve from a new and empty table. The setting is its physical id, so undoing a failed change of table only deletes.
 */
export async function handler(event: CloudFormationCustomResourceEvent<{ table?: string }>): Promise<void> {
  const { RequestType, StackId, RequestId, LogicalResourceId } = event;
  const wanted = event.ResourceProperties.table ?? OWN_TABLE;
  const inUse = RequestType === 'Create' ? wanted : event.PhysicalResourceId;
  const isDropped = RequestType === 'Update' && wanted === OWN_TABLE && inUse !== OWN_TABLE;
  const outcome = isDropped
    ? {
        Status: 'FAILED',
        Reason: `This stack uses the table ${inUse}, and would now get an empty one. Deploy with -c table=${inUse}`,
        PhysicalResourceId: inUse,
      }
    : { Status: 'SUCCESS', PhysicalResourceId: RequestType === 'Delete' ? inUse : wanted };

  // Text would be sent with a content type, which the URL was not signed for.
  const body = Buffer.from(JSON.stringify({ StackId, RequestId, LogicalResourceId, ...outcome }));
  const { ok, status } = await fetch(event.ResponseURL, { method: 'PUT', body });
  if (!ok) throw new Error(`CloudFormation did not take the answer: HTTP ${status}`);
}
