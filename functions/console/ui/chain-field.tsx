import * as z from 'zod';
import { chainOrName } from '../../../shared/contract/chain.ts';
import { chainName, NAMED_CHAINS } from '../../../shared/contract/chain-names.ts';
import { parse } from '../../../shared/contract/parse.ts';
import type { Values } from '../route.ts';
import { Field } from './form.tsx';

interface Props {
  hint?: string;
  optional?: boolean;
  /** A chain's id. */
  value?: string;
}

/** Takes a chain's name or its id. Read it with `chainOrName`, or its whole form through `withChainId`. */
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

/** A form's values as the API's own schemas take them, with an id where a chain was named. */
export const withChainId = (values: Values): Values => ({
  ...values,
  ...parse(z.object({ chain: chainOrName.optional() }), values),
});
