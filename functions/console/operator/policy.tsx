import * as z from 'zod';
import { chainOrName } from '../../../shared/contract/chain.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { pageQuery } from '../../../shared/contract/lists.ts';
import { parse } from '../../../shared/contract/parse.ts';
import { policyLayerInput } from '../../../shared/contract/policy.ts';
import type { PolicyChangeAnswer } from '../../../shared/contract/policy-answers.ts';
import { Refusal } from '../../../shared/errors.ts';
import type { Chain } from '../../../shared/rules/ids.ts';
import { chainsIn, type Layers, type PolicyLayer } from '../../../shared/rules/policy.ts';
import { warnOfUnknownChains } from '../../../shared/usecases/chains/unknown.ts';
import {
  hashOfPolicy,
  listPolicyChanges,
  previewPolicy,
  readIgnored,
  readLayers,
  setPolicy,
} from '../../../shared/usecases/policy.ts';
import { mendCommand } from '../../../shared/views/commands.ts';
import { settingsOf, settingViews } from '../../../shared/views/policy.ts';
import { plural, someOf } from '../../../shared/views/words.ts';
import { ChainField } from '../ui/chain-field.tsx';
import { Form, NoteField } from '../ui/form.tsx';
import { Time } from '../ui/format.tsx';
import { Card, Copyable, Heading } from '../ui/parts.tsx';
import { askFirst } from '../ui/question.tsx';
import { Pager, Table } from '../ui/table.tsx';
import { withQuery } from '../visit/paths.ts';
import { done, notDone, type OperatorVisit, type Route, readForm, readQuery } from '../visit/route.ts';
import { operatorOf } from './operator.ts';
import { POLICY } from './paths.ts';
import { SettingFields } from './policy-settings.tsx';

const CHANGES_SHOWN = 10;

const chainQuery = z.object({ chain: chainOrName.optional() });

/** A form carries the hash of the layer that it was shown with, so that a stale page undoes nobody's change. */
const seenIn = ({ operator = {} }: Layers) => hashOfPolicy(operator);

const Warning = (text: string) => <p class="note warn">{text}</p>;

function Settings({ visit, layers, chain }: { visit: OperatorVisit; layers: Layers; chain: Chain | undefined }) {
  const own = settingsOf(chain ? layers.operator?.chains?.[chain] : layers.operator);
  return (
    <Card
      id="settings"
      title={chain ? `Settings for ${chainName(chain)}` : 'Settings for all chains'}
      about="An empty field leaves the setting to the layers under it. A solver's own limits win over all of these."
    >
      <Form action="change" hidden={{ seen: visit.form.seen ?? seenIn(layers) }} submit="Review changes">
        <SettingFields settings={settingViews(layers, chain ?? 'solver')} own={own} />
        <NoteField />
      </Form>
    </Card>
  );
}

const Change = ({ changes, note }: PolicyChangeAnswer) => (
  <>
    <span class="prose">{someOf(changes, 10)}</span>
    <span class="detail typed">{note}</span>
  </>
);

async function page(visit: OperatorVisit) {
  const { context } = visit;
  const { chain } = readQuery(visit, chainQuery);
  const layers = await readLayers(context);
  const [ignored, warnings, history] = await Promise.all([
    readIgnored(context),
    warnOfUnknownChains(context, chain ? [chain] : chainsIn(layers)),
    listPolicyChanges(context, { limit: CHANGES_SHOWN, cursor: readQuery(visit, pageQuery).cursor }),
  ]);
  const putBack = ({ before }: PolicyChangeAnswer) => (
    <Form
      action="put-back"
      hidden={{ policy: JSON.stringify(before), seen: seenIn(layers) }}
      submit="Put back"
      look="plain"
      inline
    >
      <NoteField hint="" />
    </Form>
  );
  const body = (
    <>
      <Heading title="Policy">A change needs no deployment. By itself it starts, ends and voids no pause.</Heading>
      {layers.damaged && (
        <Card
          title="The operator's layer is damaged"
          about="Until it is mended, the deployment's policy decides, new pauses are not enforced, and no setting can be changed."
        >
          <Copyable>{mendCommand(layers.damaged)}</Copyable>
        </Card>
      )}
      {[...ignored.map((text) => `Ignored: ${text}.`), ...warnings].map(Warning)}
      <Card title="Chains with limits of their own" about="They apply to that chain's scope alone.">
        <p class="links">
          <a href={POLICY}>All chains</a>
          {chainsIn(layers).map((id) => (
            <a href={withQuery(POLICY, { chain: id })}>{chainName(id)}</a>
          ))}
        </p>
        <Form action="open-chain" submit="Show its settings" look="plain" inline>
          <ChainField />
        </Form>
      </Card>
      <Settings visit={visit} layers={layers} chain={chain} />
      <Card
        id="changes"
        title="Changes"
        about="“Put back” returns to the operator's layer as it was before that change."
      >
        <Table
          rows={history.data}
          empty="None yet."
          columns={[
            ['When', ({ at }) => <Time at={at} />],
            ['What', Change],
            ['By', ({ by }) => <bdi>{by}</bdi>],
            ['', putBack],
          ]}
        />
        <Pager visit={visit} page={history} anchor="changes" />
      </Card>
    </>
  );
  return { title: 'Policy', body };
}

/** A field holds a number, true or false, or a word such as auto, which its hint shows in quotes. */
function typedValue(text: string): unknown {
  const word = text.toLowerCase().replace(/^["“](.+)["”]$/, '$1');
  if (word === 'true' || word === 'false') return word === 'true';
  return Number.isNaN(Number(word)) ? word : Number(word);
}

/** The operator's layer, with the form's fields in place of its general settings or of one chain's. */
function layerOfForm(visit: OperatorVisit, layers: Layers) {
  const { chain } = readQuery(visit, chainQuery);
  const typed: Record<string, object> = {};
  for (const { name } of settingViews(layers, chain ?? 'solver')) {
    const [[section = '', setting = ''], text] = [name.split('.'), visit.form[name]];
    if (text !== undefined) typed[section] = { ...typed[section], [setting]: typedValue(text) };
  }
  const { operator } = layers;
  if (!chain) return { ...typed, chains: operator?.chains };
  return { ...operator, chains: { ...operator?.chains, [chain]: Object.keys(typed).length > 0 ? typed : null } };
}

function layerToPutBack({ form }: OperatorVisit): unknown {
  try {
    return JSON.parse(form.policy ?? '');
  } catch {
    throw new Refusal(400, 'This form holds no policy to put back.');
  }
}

const changeTo = (layerOf: (visit: OperatorVisit, layers: Layers) => unknown) => async (visit: OperatorVisit) => {
  const layers = await readLayers(visit.context);
  if (visit.form.seen !== seenIn(layers)) {
    return notDone(visit, 'The policy has changed since that page was shown, so nothing was done. Here it is now.');
  }
  const policy: PolicyLayer = parse(policyLayerInput, layerOf(visit, layers));
  const operator = operatorOf(visit);
  if (visit.isConfirmed) {
    const { changes } = await setPolicy(visit.context, policy, operator);
    return done(visit, `Changed ${plural(changes.length, 'setting')}.`);
  }
  const { changes, warnings } = await previewPolicy(visit.context, policy);
  if (changes.length === 0) return notDone(visit, 'Nothing differs from the present policy.');
  const body = (
    <>
      {warnings.map(Warning)}
      <ul>
        {changes.map((change) => (
          <li>{change}</li>
        ))}
      </ul>
    </>
  );
  return askFirst(visit, { title: `Change ${plural(changes.length, 'setting')}?`, body, submit: 'Change policy' });
};

export const policyRoute: Route<OperatorVisit> = {
  path: '/policy',
  page,
  actions: {
    change: changeTo(layerOfForm),
    'put-back': changeTo(layerToPutBack),
    'open-chain': async (visit) => visit.exchange.redirect(withQuery(POLICY, readForm(visit, chainQuery)), 303),
  },
};
