import { shadowAnswer, shadowRequest } from '../../../shared/contract/admin.ts';
import { signUpSwitchAnswer, signUpSwitchRequest } from '../../../shared/contract/sign-up.ts';
import { readSignUp, setSignUp } from '../../../shared/usecases/access/sign-up.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import { readShadow, setShadow } from '../../../shared/usecases/shadow.ts';
import { endpointsOn } from '../../http/endpoint.ts';

const endpoint = endpointsOn<Context>('operator');

export const switchEndpoints = [
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/shadow',
    summary: 'Where shadow mode is on',
    answer: shadowAnswer,
    handle: ({ context }) => readShadow(context),
  }),
  endpoint({
    method: 'PUT',
    path: '/api/v1/admin/shadow',
    summary: 'Turn shadow mode on or off, for the deployment or one solver',
    body: shadowRequest,
    answer: shadowAnswer,
    handle: ({ context, key, body }) => setShadow(context, body, { key, note: body.note }),
  }),
  endpoint({
    method: 'GET',
    path: '/api/v1/admin/sign-up',
    summary: 'Whether solvers can sign themselves up in the console',
    answer: signUpSwitchAnswer,
    handle: ({ context }) => readSignUp(context),
  }),
  endpoint({
    method: 'PUT',
    path: '/api/v1/admin/sign-up',
    summary: 'Open or close sign-up',
    body: signUpSwitchRequest,
    answer: signUpSwitchAnswer,
    handle: ({ context, key, body }) => setSignUp(context, body.open, { key, note: body.note }),
  }),
];
