import * as z from 'zod';
import { readSignUp, setSignUp } from '../../../shared/usecases/access/sign-up.ts';
import { readShadow, setShadow } from '../../../shared/usecases/shadow.ts';
import { Form, NoteField } from '../ui/form.tsx';
import { Card, Empty, Heading } from '../ui/parts.tsx';
import { askFirst } from '../ui/question.tsx';
import { inspectionPath, OPERATOR } from '../visit/paths.ts';
import { done, type OperatorVisit, type Route, readForm } from '../visit/route.ts';
import { operatorOf } from './operator.ts';
import { solverInWords } from './parts.tsx';

/** A form says which way it switches, so sending it twice, or from a stale page, cannot switch back. */
const wantedBy = (visit: OperatorVisit) => readForm(visit, z.object({ on: z.stringbool() })).on;

function effectOfShadow(enabled: boolean, solverId: string | undefined): string {
  if (!enabled) return 'Turning it off enforces only pauses that start afterwards.';
  const lifted = solverId ? 'its pauses, trials and suspensions' : 'every pause, trial and suspension';
  return `Turning it on lifts ${lifted} at once and for good. Judging goes on, marked as not enforced.`;
}

export async function switchShadowAction(visit: OperatorVisit, solver?: { solverId: string; name: string }) {
  const [enabled, operator, solverId] = [wantedBy(visit), operatorOf(visit), solver?.solverId];
  const [state, whose] = [enabled ? 'on' : 'off', solver ? solverInWords(solver) : 'the deployment'];
  if (!visit.isConfirmed) {
    const submit = `Turn shadow mode ${state}`;
    return askFirst(visit, {
      title: `${submit} for ${whose}?`,
      body: <p>{effectOfShadow(enabled, solverId)}</p>,
      submit,
    });
  }
  await setShadow(visit.context, { enabled, solverId }, operator);
  return done(visit, `Shadow mode is ${state} for ${whose}.`);
}

export const ShadowSwitch = ({ solverId, isOn }: { solverId?: string; isOn: boolean }) => (
  <Card
    title={`Shadow mode is ${isOn ? 'on' : 'off'} for ${solverId ? 'this solver' : 'the deployment'}`}
    about={`${isOn ? 'Everything is judged and recorded, and nobody is skipped or notified. ' : ''}${effectOfShadow(!isOn, solverId)}`}
  >
    <Form action="shadow" hidden={{ on: String(!isOn) }} submit={`Turn shadow mode ${isOn ? 'off' : 'on'}`}>
      <NoteField />
    </Form>
  </Card>
);

export const ShadowWarning = () => (
  <p class="note warn">
    Shadow mode is on for the deployment, so no pause is enforced or announced.{' '}
    <a href={`${OPERATOR}/switches`}>Change</a>
  </p>
);

export const switchesRoute: Route<OperatorVisit> = {
  path: '/switches',
  async page({ context }) {
    const [shadow, { open }] = await Promise.all([readShadow(context), readSignUp(context)]);
    const body = (
      <>
        <Heading title="Switches">Each takes effect at once, with no deploy.</Heading>
        <div class="pair">
          <ShadowSwitch isOn={shadow.enabled} />
          <Card
            title={`Sign-up is ${open ? 'open' : 'closed'}`}
            about="While it is open, anyone with an email address can make a new solver. Existing solvers can sign in either way."
          >
            <Form action="sign-up" hidden={{ on: String(!open) }} submit={`${open ? 'Close' : 'Open'} sign-up`}>
              <NoteField />
            </Form>
          </Card>
        </div>
        <Card title="Solvers in shadow mode" about="A solver's own switch is on its Manage page.">
          {shadow.solvers.length === 0 ? (
            <Empty>No solver has its own switch on.</Empty>
          ) : (
            <p class="links">
              {shadow.solvers.map((solverId) => (
                <a href={`${inspectionPath(solverId)}/manage`}>{solverId}</a>
              ))}
            </p>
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
