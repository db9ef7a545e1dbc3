import * as z from 'zod';
import { auditNote } from '../../../shared/contract/admin.ts';
import { asList, listOf, pageQuery } from '../../../shared/contract/lists.ts';
import { policyLayerInput } from '../../../shared/contract/policy.ts';
import {
  changedPolicyAnswer,
  policyAnswer,
  policyChangeAnswer,
  previewAnswer,
} from '../../../shared/contract/policy-answers.ts';
import { note } from '../../../shared/contract/scalars.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import { listPolicyChanges, previewPolicy, readPolicy, setPolicy } from '../../../shared/usecases/policy.ts';
import { endpointsOn } from '../../http/endpoint.ts';

const endpoint = endpointsOn<Context>('operator');

export const policyEndpoints = [
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/policy',
    summary: "The operator's layer of the policy, and what is in force",
    answer: policyAnswer,
    handle: ({ context }) => readPolicy(context),
  }),
  endpoint({
    method: 'PUT',
    path: '/api/v1/admin/policy',
    summary: "Replace the operator's layer; {} removes it",
    body: z.strictObject({ policy: policyLayerInput, note }),
    answer: changedPolicyAnswer,
    async handle({ context, key, body }) {
      const changed = await setPolicy(context, body.policy, { key, note: body.note });
      return { ...(await readPolicy(context)), ...changed };
    },
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/policy/preview',
    summary: 'What setting a layer would change. It changes nothing',
    body: z.strictObject({ policy: policyLayerInput, note: auditNote }),
    answer: previewAnswer,
    handle: ({ context, body }) => previewPolicy(context, body.policy),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/policy/changes',
    summary: "The changes of the operator's layer, each with the layer that it replaced",
    query: pageQuery,
    answer: listOf(policyChangeAnswer),
    handle: async ({ context, query }) => asList(await listPolicyChanges(context, query)),
  }),
];
