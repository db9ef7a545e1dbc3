import { chainName, NAMED_CHAINS } from '../../../shared/contract/chain-names.ts';
import { Field } from './form.tsx';

interface Props {
  hint?: string;
  optional?: boolean;
  /** A chain's id. */
  value?: string;
}

/** Takes a chain's name or its id. Read it with `chainOrName`. */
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
