import * as z from 'zod';
import { passTrialRequest, pauseRequest } from '../../../shared/contract/admin.ts';
import { NAMED_CHAINS } from '../../../shared/contract/chain-names.ts';
import { parse } from '../../../shared/contract/parse.ts';
import { type ScopeKey, scopeKeyFrom, segmentOf } from '../../../shared/rules/ids.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { readAccount } from '../../../shared/usecases/accounts/accounts.ts';
import { listAddresses } from '../../../shared/usecases/accounts/addresses.ts';
import { passTrialByHand, pauseByHand } from '../../../shared/usecases/overrides.ts';
import { readReliability } from '../../../shared/usecases/records/reliability.ts';
import { readShadow } from '../../../shared/usecases/shadow.ts';
import { settingsInWords, settingsOf } from '../../../shared/views/policy.ts';
import { namedScopesOf, runningPauses } from '../../../shared/views/standing.ts';
import { durationInWords, plural, scopeName } from '../../../shared/views/words.ts';
import { PausesTable } from '../record/tables.tsx';
import { Field, Form, NoteField } from '../ui/form.tsx';
import { capitalised, Time } from '../ui/format.tsx';
import { Card, Facts, Heading } from '../ui/parts.tsx';
import { pausePath } from '../visit/paths.ts';
import { type InspectionVisit, type Route, readForm } from '../visit/route.ts';
import { AddressLink } from './address-parts.tsx';
import { operatorOf } from './operator.ts';
import { override } from './override.tsx';
import { ActionCard, Few, solverInWords } from './parts.tsx';
import { ShadowSwitch, ShadowWarning, switchShadowAction } from './switches.tsx';

const LENGTHS = [15 * MINUTE, HOUR, 4 * HOUR, 12 * HOUR, DAY, 3 * DAY, 7 * DAY, 30 * DAY].map(
  (length) => [String(length / SECOND), durationInWords(length)] as const,
);

const ADDRESSES_SHOWN = 50;

/** The form has one list for every kind of scope, and a request has a field for each. */
function fieldsOf(chosen: ScopeKey) {
  const [maker, segment] = [chosen === 'maker', segmentOf(chosen)];
  return maker || segment ? { chain: undefined, maker, segment } : {};
}

export const manageRoute: Route<InspectionVisit> = {
  path: '/manage',
  async page({ context, solverId, base }) {
    const [report, account, addresses, shadow] = await Promise.all([
      readReliability(context, solverId),
      readAccount(context, solverId),
      listAddresses(context, solverId),
      readShadow(context),
    ]);
    const trials = namedScopesOf(report).filter(({ trial }) => trial);
    const running = runningPauses(report);
    const chains = new Set([...report.chains.map(({ chain }) => chain), ...NAMED_CHAINS]);
    const places = (['solver', 'maker', ...report.segments.map(scopeKeyFrom), ...chains] as ScopeKey[]).map(
      (key) => [key === 'solver' ? '' : key, capitalised(scopeName(key))] as const,
    );
    const body = (
      <>
        <Heading title="Manage">To excuse an order or a swap, or to void an earlier pause, open its page.</Heading>
        <ShadowWarning {...shadow} solvers={shadow.solvers.filter((id) => id === solverId)} />
        {running.length > 0 && (
          <Card title="Running pauses" about="Open one to end or void it.">
            <PausesTable base={base} rows={running} empty="None." />
          </Card>
        )}
        {trials.map(
          ({ trial, name, chain, segment }) =>
            trial && (
              <ActionCard
                title={`Trial on ${name}`}
                about={`${plural(trial.fills, 'fill')} so far.`}
                action="pass-trial"
                hidden={{ chain, segment }}
                submit="Pass trial"
                submitLabel={`Pass trial on ${name}`}
                inline
              />
            ),
        )}
        <div class="pair">
          <Card
            title="Start a pause"
            about="A pause of orders ends in a trial. A suspension of streaming quotes does not."
          >
            <Form action="pause" submit="Pause">
              <div class="row">
                <Field name="chain" label="Where" options={places} />
                <Field name="seconds" label="For" options={LENGTHS} value={String(HOUR / SECOND)} />
              </div>
              <NoteField hint="The solver reads this." />
            </Form>
          </Card>
          <ShadowSwitch solverId={solverId} shadow={shadow} />
        </div>
        <Card title="Account">
          <Facts
            rows={[
              ['Id', <code>{solverId}</code>],
              ['Email', account.email ? `${account.email}${account.emailConfirmed ? '' : ' (not confirmed)'}` : 'None'],
              ['Tracked since', <Time at={account.createdAt} />],
              [
                'Addresses',
                addresses.length > 0 ? <Few of={addresses} most={ADDRESSES_SHOWN} show={AddressLink} /> : 'None',
              ],
              ['Own limits', capitalised(settingsInWords(settingsOf(account.policy)))],
            ]}
          />
        </Card>
      </>
    );
    return { title: 'Manage', body };
  },
  actions: {
    async pause(visit) {
      const { solverId, base } = visit;
      const form = readForm(visit, z.looseObject({ seconds: z.coerce.number('must be a number') }));
      const request = parse(pauseRequest, { ...form, ...fieldsOf(String(form.chain) as ScopeKey) });
      const place = scopeKeyFrom(request);
      const what = `${solverInWords(visit)} on ${scopeName(place)} for ${durationInWords(request.seconds * SECOND)}`;
      const body = (
        <p>
          The solver can read this note: <q class="typed">{request.note}</q>
        </p>
      );
      return override(visit, {
        question: { title: `Pause ${what}?`, body, submit: 'Pause' },
        places: [place],
        async apply(context) {
          const { id } = await pauseByHand(context, { solverId, ...request }, operatorOf(visit));
          return { result: `The pause of ${what} is recorded.`, path: pausePath(base, id) };
        },
      });
    },
    async 'pass-trial'(visit) {
      const place = scopeKeyFrom(readForm(visit, passTrialRequest));
      const what = `trial of ${solverInWords(visit)} on ${scopeName(place)}`;
      return override(visit, {
        question: { title: `Pass the ${what}?`, body: <p>This cannot be undone.</p>, submit: 'Pass trial' },
        places: [place],
        async apply(context) {
          await passTrialByHand(context, visit.solverId, place, operatorOf(visit));
          return { result: `The ${what} is passed.` };
        },
      });
    },
    shadow: (visit) => switchShadowAction(visit, visit),
  },
};
