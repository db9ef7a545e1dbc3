import { RemovalPolicy } from 'aws-cdk-lib';
import { AttributeType, BillingMode, type ITable, ProjectionType, Table } from 'aws-cdk-lib/aws-dynamodb';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import type { FunctionName } from '../shared/deployment.ts';
import { INDEXES, type IndexName, TTL_ATTRIBUTE } from '../shared/store/table.ts';

const keys = (partition: string, sort: string) => ({
  partitionKey: { name: partition, type: AttributeType.STRING },
  sortKey: { name: sort, type: AttributeType.STRING },
});

/** A new table that outlives its stack, or the existing one of that name. */
export function defineTable(scope: Construct, existing: string | undefined): ITable {
  if (existing) return Table.fromTableName(scope, 'ExistingTable', existing);
  const table = new Table(scope, 'Table', {
    ...keys('pk', 'sk'),
    billingMode: BillingMode.PAY_PER_REQUEST,
    timeToLiveAttribute: TTL_ATTRIBUTE,
    pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
    deletionProtection: true,
    removalPolicy: RemovalPolicy.RETAIN,
  });
  for (const [indexName, { partition, sort }] of Object.entries(INDEXES)) {
    table.addGlobalSecondaryIndex({ indexName, ...keys(partition, sort), projectionType: ProjectionType.KEYS_ONLY });
  }
  return table;
}

/** IAM knows no TransactWriteItems: it checks each action of a transaction as if it stood alone. */
const TRANSACT = ['BatchGetItem', 'PutItem', 'DeleteItem', 'ConditionCheckItem'];

const RIGHTS: Record<FunctionName, { actions: string[]; indexes: IndexName[] }> = {
  venue: { actions: [...TRANSACT, 'Query'], indexes: ['list', 'sparse'] },
  portal: { actions: [...TRANSACT, 'Query'], indexes: ['list', 'sparse'] },
  sweep: { actions: [...TRANSACT, 'Query'], indexes: ['list', 'sparse'] },
  reader: { actions: [...TRANSACT, 'Query'], indexes: ['sparse'] },
  timer: { actions: TRANSACT, indexes: [] },
  feedback: { actions: ['BatchGetItem', 'PutItem'], indexes: [] },
};

export function tableRights({ tableArn }: ITable, name: FunctionName): PolicyStatement[] {
  const { actions, indexes } = RIGHTS[name];
  return [
    new PolicyStatement({ actions: actions.map((action) => `dynamodb:${action}`), resources: [tableArn] }),
    ...indexes.map(
      (index) => new PolicyStatement({ actions: ['dynamodb:Query'], resources: [`${tableArn}/index/${index}`] }),
    ),
  ];
}
