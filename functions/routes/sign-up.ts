import { signUpSwitchAnswer, signUpSwitchRequest } from '../../shared/contract/sign-up.ts';
import type { Context } from '../../shared/usecases/context.ts';
import { readSignUp, setSignUp } from '../../shared/usecases/sign-up.ts';
import { endpointsOn } from '../http/endpoint.ts';

const endpoint = endpointsOn<Context>();

export const signUpEndpoints = [
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/sign-up',
    role: 'operator',
    summary: 'Whether solvers can sign themselves up in the console',
    answer: signUpSwitchAnswer,
    handle: ({ context }) => readSignUp(context),
  }),
  endpoint({
    method: 'PUT',
    path: '/api/v1/admin/sign-up',
    role: 'operator',
    summary: 'Open or close sign-up',
    body: signUpSwitchRequest,
    answer: signUpSwitchAnswer,
    handle: ({ context, key, body }) => setSignUp(context, body.open, { key, note: body.note }),
  }),
];
