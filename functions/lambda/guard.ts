import type { CloudFormationCustomResourceEvent } from 'aws-lambda';
import { dynamoClient } from '../../shared/aws/dynamo-table.ts';
import { objectionToTable } from '../../shared/aws/table-shape.ts';

/** Stands for an absent `table` setting. No table can have this name, since it holds spaces. */
const OWN_TABLE = "the stack's own";

/**
 * CloudFormation calls it with a deployment's `table` setting, which it may refuse. The setting is its physical id, so
 * undoing a failed change of table only deletes. If it throws, as it may while IAM spreads a new right, Lambda tries again.
 */
export async function handler(event: CloudFormationCustomResourceEvent<{ table?: string }>): Promise<void> {
  const { RequestType, StackId, RequestId, LogicalResourceId } = event;
  const wanted = event.ResourceProperties.table ?? OWN_TABLE;
  const inUse = RequestType === 'Create' ? undefined : event.PhysicalResourceId;
  const isChange = RequestType !== 'Delete' && wanted !== inUse;
  const Reason = isChange ? await objectionTo(wanted, inUse) : undefined;
  const PhysicalResourceId = isChange && !Reason ? wanted : (inUse ?? OWN_TABLE);
  const outcome = { Status: Reason ? 'FAILED' : 'SUCCESS', Reason, PhysicalResourceId };

  // Text would be sent with a content type, which the URL was not signed for.
  const body = Buffer.from(JSON.stringify({ StackId, RequestId, LogicalResourceId, ...outcome }));
  const { ok, status } = await fetch(event.ResponseURL, { method: 'PUT', body });
  if (!ok) throw new Error(`CloudFormation did not take the answer: HTTP ${status}`);
}

async function objectionTo(wanted: string, inUse: string | undefined): Promise<string | undefined> {
  if (wanted === OWN_TABLE)
    return inUse && `This stack uses the table ${inUse}, and would now get an empty one. Deploy with -c table=${inUse}`;
  const objection = await objectionToTable(dynamoClient(), wanted);
  return objection && `The table ${wanted} ${objection}. Check the setting "table".`;
}
