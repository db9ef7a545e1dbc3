import * as z from 'zod';
import { checkAnswer, probeAnswer, probeRequest } from '../../../shared/contract/check.ts';
import { runChecks } from '../../../shared/usecases/check/check.ts';
import { askForProbe, readProbe } from '../../../shared/usecases/check/probe.ts';
import type { PortalContext } from '../../../shared/usecases/context.ts';
import { endpointsOn } from '../../http/endpoint.ts';

const endpoint = endpointsOn<PortalContext>('operator');

export const checkEndpoints = [
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/check',
    summary: 'Whether the deployment is doing its job',
    answer: checkAnswer,
    handle: async ({ context, key }) => ({ checks: await runChecks(context, key) }),
  }),
  endpoint({
    method: 'POST',
    path: '/api/v1/admin/check/probes',
    summary: 'Have the next sweep send an email and set a timer',
    body: probeRequest,
    answer: probeAnswer,
    status: 201,
    handle: ({ context, key, body }) => askForProbe(context, body.email, { key }),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/check/probes/{id}',
    summary: 'What has come of that email and that timer',
    params: z.object({ id: z.string().regex(/^[\w-]{1,64}$/, "must be a probe's id") }),
    answer: probeAnswer,
    handle: ({ context, params }) => readProbe(context, params.id),
  }),
];
