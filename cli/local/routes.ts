import pLimit from 'p-limit';
import * as z from 'zod';
import { endpointsOn } from '../../functions/http/endpoint.ts';
import { iso, time } from '../../shared/contract/time.ts';
import { Refusal } from '../../shared/errors.ts';
import type { Context } from '../../shared/usecases/context.ts';
import { readMail, sentMail } from './mail.ts';
import { advance, type ManualContext } from './manual-clock.ts';

const endpoint = endpointsOn<Context>('operator');

/** The routes that do not exist on AWS. `manual` is absent when the server runs on the real clock. */
export function localEndpoints(manual: ManualContext | undefined) {
  const inTurn = pLimit(1);
  return [
    endpoint({
      method: 'POST',
      path: '/local/clock',
      summary: 'Move the manual clock, running every sweep and timer on the way',
      body: z.object({ to: time }),
      answer: z.object({ now: z.string() }),
      handle: ({ body: { to } }) =>
        inTurn(async () => {
          if (!manual) throw new Refusal(409, 'The clock is real. Start the server with --manual-clock to move it.');
          if (to < manual.clock.now()) throw new Refusal(400, `to: is before the present, ${iso(manual.clock.now())}`);
          await advance(manual, to);
          return { now: iso(to) };
        }),
    }),
    endpoint({
      method: 'GET',
      path: '/local/mail',
      summary: 'Every email that would have been sent, oldest first',
      answer: z.object({ data: z.array(sentMail) }),
      handle: async ({ context }) => ({ data: await readMail(context) }),
    }),
  ];
}
