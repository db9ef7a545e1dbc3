import { chain } from '../../../shared/contract/chain.ts';
import { chainName, NAMED_CHAINS } from '../../../shared/contract/chain-names.ts';
import { Refusal } from '../../../shared/errors.ts';
import type { Values } from '../route.ts';
import { Field } from './form.tsx';

interface Props {
  hint?: string;
  optional?: boolean;
  /** A chain's id. */
  value?: string;
}

/** Takes a chain's name or its id. Read its form through `withChainId`. */
export const ChainField = ({ hint = 'A name such as Arbitrum, or an id such as 42161.', optional, value }: Props) => (
  <>
    <Field name="chain" label="Chain" list="chains" hint={hint} optional={optional} value={value && chainName(value)} />
    <datalist id="chains">
      {NAMED_CHAINS.map((id) => (
        <option value={chainName(id)} />
      ))}
    </datalist>
  </>
);

const plain = (name: string) => name.toLowerCase().replace(/\s/g, '');

/** A form's values as the API takes them, with an id where a chain was named. */
export function withChainId(values: Values): Values {
  const typed = values.chain;
  if (typed === undefined) return values;
  const id = NAMED_CHAINS.find((id) => plain(chainName(id)) === plain(typed)) ?? chain.safeParse(typed).data;
  if (!id) throw new Refusal(400, 'chain: must be a name from the list, such as Arbitrum, or an id, such as 42161');
  return { ...values, chain: id };
}
