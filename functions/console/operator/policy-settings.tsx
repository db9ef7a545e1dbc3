import { useContext } from 'hono/jsx';
import type { SettingAnswer } from '../../../shared/contract/policy-answers.ts';
import type { Policy } from '../../../shared/rules/policy.ts';
import { valueInWords } from '../../../shared/views/policy.ts';
import { inPlainWords, RejectionContext } from '../ui/form.tsx';
import { capitalised } from '../ui/format.tsx';
import { Badge } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';

const SECTIONS: Record<keyof Policy, string> = {
  orders: 'Orders',
  pauses: 'Pauses',
  trials: 'Trials',
  email: 'Email',
  breaker: 'Streaming makers',
};

const Meaning = ({ name, title, meaning }: SettingAnswer) => (
  <>
    <strong>{capitalised(title)}</strong> <code class="muted">{name}</code>
    <span class="detail">{capitalised(meaning)}.</span>
  </>
);

/** The value as it is typed, and then with its unit if that says more. */
function InForce({ name, value }: SettingAnswer) {
  const isLong = name.endsWith('Seconds') && Number(value) > 60;
  return (
    <>
      {String(value ?? 'unset')}
      {isLong && <span class="muted"> ({valueInWords(name, value)})</span>}
    </>
  );
}

const Source = ({ layer, chain }: SettingAnswer) =>
  layer === 'default' ? (
    <span class="muted">Default</span>
  ) : (
    <Badge tone={layer === 'operator' ? 'good' : 'calm'}>
      {layer === 'operator' ? 'Operator' : 'Deployment'}
      {chain && ', this chain'}
    </Badge>
  );

function Input({ setting: { name, title, range }, own }: { setting: SettingAnswer; own: string | undefined }) {
  const rejection = useContext(RejectionContext);
  // A refusal of two settings that do not fit together names both.
  const error = rejection?.messages.find((message) => message.includes(name));
  const hint = `${name}-range`;
  return (
    <>
      <input
        name={name}
        value={rejection ? rejection.values[name] : own}
        aria-label={capitalised(title)}
        aria-describedby={hint}
        autocomplete="off"
        {...(error && { 'aria-invalid': 'true', autofocus: true })}
      />
      <span id={hint} class={error ? 'error' : 'hint'}>
        {error ? inPlainWords(error) : `${capitalised(range)}.`}
      </span>
    </>
  );
}

/** The settings by section, each with a field for the operator's value. `own` has those values, by name. */
export const SettingFields = ({ settings, own }: { settings: SettingAnswer[]; own: ReadonlyMap<string, unknown> }) => (
  <>
    {Object.entries(SECTIONS).map(([section, heading]) => {
      const rows = settings.filter(({ name }) => name.startsWith(`${section}.`));
      return (
        rows.length > 0 && (
          <>
            <h3>{heading}</h3>
            <Table
              rows={rows}
              empty=""
              columns={[
                ['Setting', Meaning],
                ['In force', InForce],
                ['From', Source],
                ["Operator's value", (setting) => <Input setting={setting} own={own.get(setting.name)?.toString()} />],
              ]}
            />
          </>
        )
      );
    })}
  </>
);
