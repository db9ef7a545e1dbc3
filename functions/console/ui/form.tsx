import { createContext, type PropsWithChildren, useContext } from 'hono/jsx';
import { SETTING_WORDS } from '../../../shared/contract/settings.ts';
import type { Values } from '../visit/route.ts';
import { capitalised } from './format.tsx';

/** A form that was refused or cancelled, with what had been typed into it. */
export interface Rejection {
  /** Absent for a filter or a search. */
  action?: string;
  values: Values;
  messages: readonly string[];
}

export const RejectionContext = createContext<Rejection | undefined>(undefined);

interface ShownPage {
  /** Forms post here. Left to itself a browser would add the fragment, and scroll the answer out of view. */
  url?: string;
  /** Whom it is shown to. Forms say so, since another tab can sign the browser in as another solver. */
  solverId?: string;
}

export const PageContext = createContext<ShownPage>({});

/** What the console calls the API's fields, where that differs. */
const FIELD_NAMES = new Map([
  ['account', 'address'],
  ['url', 'URL'],
  ['solverId', 'solver'],
]);

/** A setting's name, after any path that leads to it, such as `policy.` or `chains["eip155:10"].`. */
const SETTING = /(?:policy\.)?(?:chains\[[^\]]+\]\.)?(\w+\.\w+)(: (?=is |must ))?/g;

const withSettingTitles = (message: string) =>
  message.replace(SETTING, (whole, name: string, colon?: string) => {
    const title = SETTING_WORDS.get(name)?.title;
    return title ? `the ${title}${colon ? ' ' : ''}` : whole;
  });

/** Turns `note: is required` into `Note is required.` */
export function inPlainWords(message: string): string {
  const text = withSettingTitles(message).replace(/^(\w+): (is |must |has )?/, (_, field: string, verb?: string) => {
    const name = FIELD_NAMES.get(field) ?? field;
    return verb ? `${name} ${verb}` : `${name}: `;
  });
  return `${capitalised(text)}${text.endsWith('.') ? '' : '.'}`;
}

export interface FormProps {
  /** One of the route's actions. */
  action: string;
  /** Absent: the present page. */
  page?: string;
  hidden?: Record<string, string | undefined>;
  submit: string;
  /** For a screen reader, where several buttons read the same. */
  submitLabel?: string;
  look?: 'primary' | 'plain' | 'danger' | 'quiet';
  inline?: boolean;
}

interface PostProps extends Pick<FormProps, 'action' | 'page'> {
  /** What it sends besides what is typed into it. */
  hidden: Values;
  class?: string;
}

export function PostForm({ action, page, hidden, class: look, children }: PropsWithChildren<PostProps>) {
  const { url, solverId } = useContext(PageContext);
  const fields = Object.entries({ do: action, as: solverId, ...hidden });
  return (
    <form method="post" action={page ?? url} class={look}>
      {fields.map(([name, value]) => value !== undefined && <input type="hidden" name={name} value={value} />)}
      {children}
    </form>
  );
}

export function Form(props: PropsWithChildren<FormProps>) {
  const { action, page, hidden = {}, submit, submitLabel, look = 'primary', inline, children } = props;
  const rejection = useContext(RejectionContext);
  const fields = Object.entries(hidden).filter(([, value]) => value !== undefined);
  // A list has the same form on every row, and only the hidden fields tell which one was sent.
  const wasSent = rejection?.action === action && fields.every(([name, value]) => rejection.values[name] === value);
  return (
    <PostForm action={action} page={page} hidden={hidden} class={inline ? 'inline' : undefined}>
      <RejectionContext.Provider value={wasSent ? rejection : undefined}>{children}</RejectionContext.Provider>
      <button type="submit" class={look} aria-label={submitLabel}>
        {submit}
      </button>
    </PostForm>
  );
}

interface FieldProps {
  name: string;
  label: string;
  hint?: string;
  value?: string;
  optional?: boolean;
  /** False for a filter, whose label need not say that it is optional. */
  required?: boolean;
  type?: 'text' | 'email' | 'url' | 'number' | 'password' | 'date' | 'datetime-local';
  /** Makes it a choice among these. */
  options?: readonly (readonly [value: string, label: string])[];
  autocomplete?: 'email' | 'organization' | 'current-password';
  maxlength?: number;
  max?: string;
  /** The id of a datalist of suggestions. */
  list?: string;
  /** What was typed is not shown again after a refusal. */
  forget?: boolean;
}

export function Field({ name, label, hint, value, optional, type = 'text', options, forget, ...rest }: FieldProps) {
  const rejection = useContext(RejectionContext);
  const error = rejection?.messages.find((message) => message.startsWith(`${name}: `));
  const shown = rejection && !forget ? rejection.values[name] : value;
  const state = error ? ({ 'aria-invalid': 'true', autofocus: true } as const) : {};
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: both branches below are controls
    <label class="field">
      <span class="label">
        {label} {optional && <span class="muted">(optional)</span>}
      </span>
      {options ? (
        <select name={name} {...state}>
          {options.map(([option, text]) => (
            <option value={option} selected={option === shown}>
              {text}
            </option>
          ))}
        </select>
      ) : (
        <input name={name} type={type} value={shown} required={!optional} autocomplete="off" {...rest} {...state} />
      )}
      {error ? <span class="error">{inPlainWords(error)}</span> : hint && <span class="hint">{hint}</span>}
    </label>
  );
}

/** Every override says why. */
export const NoteField = ({ hint = 'Why, for the audit log.' }: { hint?: string }) => (
  <Field name="note" label="Note" hint={hint} maxlength={1000} />
);
