import { emailOf, scheduleOf } from '../../shared/aws/stand-ins.ts';
import { ACCOUNT, arnOf } from './resources.ts';

const list = (value) => [value ?? []].flat();

export function matches(pattern, text) {
  const parts = pattern.split('*').map((part) => part.replace(/[^\w]/g, '\\$&'));
  return new RegExp(`^${parts.join('.*')}$`).test(text ?? '');
}

const OPERATORS = { StringEquals: (wanted, given) => wanted === given, ArnEquals: matches };

/** Condition keys ignore letter case. An operator that is not listed above throws. */
function holds({ Condition = {} }, keys) {
  const given = (key) => Object.entries(keys).find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
  return Object.entries(Condition).every(([operator, tests]) =>
    Object.entries(tests).every(([key, wanted]) => OPERATORS[operator](wanted, given(key))),
  );
}

/** The template's policies, applied. Each `require…` throws if AWS would deny. */
export function iamOf(resources) {
  const rights = resources
    .ofType('IAM::Policy')
    .flatMap(({ Roles, PolicyDocument }) =>
      PolicyDocument.Statement.filter(({ Effect }) => Effect === 'Allow').flatMap((statement) =>
        Roles.flatMap((role) =>
          list(statement.Action).flatMap((action) =>
            list(statement.Resource).map((resource) => ({ role: resources.find(role), action, resource, statement })),
          ),
        ),
      ),
    );
  const used = new Set();

  return {
    rights,
    unusedRights: () =>
      rights
        .filter((right) => !used.has(right))
        .map(({ role, action, resource }) => `${role.id}: ${action} on ${resource}`),

    requireRight(role, action, resource, keys = {}) {
      const right = rights.find(
        (other) =>
          other.role.id === role.id &&
          matches(other.action, action) &&
          matches(other.resource, resource) &&
          holds(other.statement, keys),
      );
      if (!right) throw new Error(`${role.id} is denied ${action} on ${resource}`);
      used.add(right);
    },

    /** That a role trusts a service, or a topic lets it publish, when it acts for `sourceArn`. */
    requireTrust(target, service, sourceArn) {
      const topicPolicies = resources.ofType('SNS::TopicPolicy').filter(({ Topics }) => Topics.includes(target.Ref));
      const documents = list(target.AssumeRolePolicyDocument ?? topicPolicies.map((policy) => policy.PolicyDocument));
      const keys = { 'aws:SourceAccount': ACCOUNT, 'aws:SourceArn': sourceArn };
      const trusts = (statement) =>
        statement.Effect === 'Allow' && statement.Principal.Service === service && holds(statement, keys);
      if (!documents.some(({ Statement }) => Statement.some(trusts)))
        throw new Error(`${target.id} does not trust ${service}`);
    },

    requirePermission(lambda, service, sourceArn) {
      const permits = ({ FunctionName, Principal, SourceArn }) =>
        FunctionName === lambda.Arn && Principal === service && matches(SourceArn, sourceArn);
      if (!resources.ofType('Lambda::Permission').some(permits))
        throw new Error(`${sourceArn} may not invoke ${lambda.id}`);
    },
  };
}

const TRANSACTION_ACTIONS = {
  Put: 'PutItem',
  Delete: 'DeleteItem',
  Update: 'UpdateItem',
  ConditionCheck: 'ConditionCheckItem',
};

/** What IAM is asked for each service's requests, as `[action, resource, condition keys]`. */
export const RIGHTS_NEEDED = {
  dynamodb({ headers, body }) {
    const operation = headers['x-amz-target'].split('.')[1];
    const { TransactItems, RequestItems, TableName, IndexName } = JSON.parse(body);
    const on = (action, table) => [`dynamodb:${action}`, arnOf('dynamodb', `table/${table}`)];
    if (RequestItems) return Object.keys(RequestItems).map((table) => on(operation, table));
    if (!TransactItems) return [on(operation, IndexName ? `${TableName}/index/${IndexName}` : TableName)];
    return TransactItems.flatMap(Object.entries).map(([kind, item]) => on(TRANSACTION_ACTIONS[kind], item.TableName));
  },

  // The sender may be verified as an address or as a domain, and in the sandbox the recipient is an identity too.
  ses(request) {
    const { action, from, to, configurationSet } = emailOf(request);
    if (action === 'GetSendQuota') return [[`ses:${action}`, '*']];
    const identities = [from, from.split('@')[1], to].map((identity) => arnOf('ses', `identity/${identity}`));
    return [
      ...identities.map((identity) => [`ses:${action}`, identity, { 'ses:FromAddress': from }]),
      [`ses:${action}`, arnOf('ses', `configuration-set/${configurationSet}`)],
    ];
  },

  scheduler(request) {
    const { GroupName, Name, Target } = scheduleOf(request);
    return [
      ['scheduler:CreateSchedule', arnOf('scheduler', `schedule/${GroupName}/${Name}`)],
      ['iam:PassRole', Target.RoleArn, { 'iam:PassedToService': 'scheduler.amazonaws.com' }],
    ];
  },
};
