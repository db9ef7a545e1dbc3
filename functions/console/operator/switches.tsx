import * as z from 'zod';
import type { ShadowAnswer } from '../../../shared/contract/admin.ts';
import { readSignUp, setSignUp } from '../../../shared/usecases/access/sign-up.ts';
import { readShadow, setShadow } from '../../../shared/usecases/shadow.ts';
import { someOf } from '../../../shared/views/words.ts';
import { Card, Empty, Heading } from '../ui/parts.tsx';
import { askFirst } from '../ui/question.tsx';
import { inspectionPath } from '../visit/paths.ts';
import { done, type OperatorVisit, type Route, readForm } from '../visit/route.ts';
import { operatorOf } from './operator.ts';
import { ActionCard, Few, solverInWords } from './parts.tsx';
import { SWITCHES } from './paths.ts';

/** A form says which way it switches, so sending it twice, or from a stale page, cannot switch back. */
const wantedBy = (visit: OperatorVisit) => readForm(visit, z.object({ on: z.stringbool() })).on;

/** A solver is in shadow mode while its own switch or the deployment's is on, so one switch may change little. */
function effectOfShadow(turnsOn: boolean, solverId: string | undefined, { enabled, solvers }: ShadowAnswer): string {
  if (solverId && enabled) return 'This switch changes nothing while shadow mode is on for the whole deployment.';
  if (turnsOn) {
    return `Turning it on lifts ${solverId ? 'its' : 'all'} pauses, trials and suspensions at once and for good, and giving way while it is on. Judging goes on, marked as not enforced.`;
  }
  const own = !solverId && solvers.length > 0 ? ` It stays on for ${someOf(solvers)}, by a switch of their own.` : '';
  return `Once it is off, overdue orders and the pauses that start afterwards are enforced.${own}`;
}

export async function switchShadowAction(visit: OperatorVisit, solver?: { solverId: string; name: string }) {
  const [enabled, operator, solverId] = [wantedBy(visit), operatorOf(visit), solver?.solverId];
  const [state, whose] = [enabled ? 'on' : 'off', solver ? solverInWords(solver) : 'the deployment'];
  const effect = effectOfShadow(enabled, solverId, await readShadow(visit.context));
  if (!visit.isConfirmed) {
    const submit = `Turn shadow mode ${state}`;
    return askFirst(visit, { title: `${submit} for ${whose}?`, body: <p>{effect}</p>, submit });
  }
  await setShadow(visit.context, { enabled, solverId }, operator);
  return done(visit, `The switch of shadow mode is ${state} for ${whose}. ${enabled ? '' : effect}`.trim());
}

export function ShadowSwitch({ solverId, shadow }: { solverId?: string; shadow: ShadowAnswer }) {
  const isOn = solverId ? shadow.solvers.includes(solverId) : shadow.enabled;
  const state = isOn ? 'on' : 'off';
  return (
    <ActionCard
      title={solverId ? `This solver's own shadow mode is ${state}` : `Shadow mode is ${state} for the deployment`}
      about={effectOfShadow(!isOn, solverId, shadow)}
      action="shadow"
      hidden={{ on: String(!isOn) }}
      submit={`Turn shadow mode ${isOn ? 'off' : 'on'}`}
    />
  );
}

const ManageLink = (solverId: string) => <a href={`${inspectionPath(solverId)}/manage`}>{solverId}</a>;

export function ShadowWarning({ enabled, solvers }: ShadowAnswer) {
  if (!enabled && solvers.length === 0) return null;
  return (
    <p class="note warn">
      Shadow mode is on for{' '}
      {enabled ? <a href={SWITCHES}>the deployment</a> : <Few of={solvers} most={5} show={ManageLink} />}. A solver in
      shadow mode is not skipped for a pause, a trial or overdue orders, and is told of none.
    </p>
  );
}

export const switchesRoute: Route<OperatorVisit> = {
  path: '/switches',
  async page({ context }) {
    const [shadow, { open }] = await Promise.all([readShadow(context), readSignUp(context)]);
    const body = (
      <>
        <Heading title="Switches">Each takes effect at once, with no deploy.</Heading>
        <div class="pair">
          <ShadowSwitch shadow={shadow} />
          <ActionCard
            title={`Sign-up is ${open ? 'open' : 'closed'}`}
            about="While it is open, anyone with an email address can make a new solver. Existing solvers can sign in either way."
            action="sign-up"
            hidden={{ on: String(!open) }}
            submit={`${open ? 'Close' : 'Open'} sign-up`}
          />
        </div>
        <Card title="Solvers in shadow mode" about="A solver's own switch is on its Manage page.">
          {shadow.solvers.length === 0 ? (
            <Empty>No solver has its own switch on.</Empty>
          ) : (
            <Few of={shadow.solvers} show={ManageLink} />
          )}
        </Card>
      </>
    );
    return { title: 'Switches', body };
  },
  actions: {
    shadow: (visit) => switchShadowAction(visit),
    async 'sign-up'(visit) {
      await setSignUp(visit.context, wantedBy(visit), operatorOf(visit));
      return done(visit, `Sign-up is ${wantedBy(visit) ? 'open' : 'closed'}.`);
    },
  },
};
