import { useContext } from 'hono/jsx';
import * as z from 'zod';
import { chainOrName } from '../../../shared/contract/chain.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { optional, parse } from '../../../shared/contract/parse.ts';
import { readerRequest } from '../../../shared/contract/readers.ts';
import { Refusal } from '../../../shared/errors.ts';
import { listReaders, setReader } from '../../../shared/usecases/reader/manage.ts';
import { ChainField } from '../ui/chain-field.tsx';
import { Field, Form, NoteField, RejectionContext } from '../ui/form.tsx';
import { cardScreen } from '../ui/parts.tsx';
import { done, type OperatorVisit, type Route, readQuery } from '../visit/route.ts';
import { operatorOf } from './operator.ts';
import { chainPath } from './paths.ts';

const readerForm = readerRequest.extend({ chain: chainOrName });

/**
 * An endpoint's URL holds its key, so no page repeats it. A refused form therefore remembers that it had one, or else
 * sending it again would keep the very endpoint that was to be replaced.
 */
function EndpointField() {
  const { url, hadUrl } = useContext(RejectionContext)?.values ?? {};
  const isLost = (url ?? hadUrl) !== undefined;
  const hint = isLost
    ? 'Enter it again: it may hold a key, so it is never shown.'
    : 'Never shown again. Empty: the stored one.';
  return (
    <>
      {isLost && <input type="hidden" name="hadUrl" value="yes" />}
      <Field name="url" label="RPC endpoint" type="url" optional={!isLost} forget hint={hint} />
    </>
  );
}

export const readersRoute: Route<OperatorVisit> = {
  path: '/chains/readers',
  async page(visit) {
    const { chain } = readQuery(visit, z.object({ chain: optional(chainOrName) }));
    const reader = (await listReaders(visit.context)).find((one) => one.chain === chain);
    return cardScreen(
      'Set a reader',
      <Form action="set" submit="Set reader">
        <div class="row">
          <ChainField value={chain} />
          <Field
            name="confirmations"
            label="Confirmations"
            type="number"
            value={reader && String(reader.confirmations)}
            hint="Blocks to wait for before one is read."
          />
        </div>
        <EndpointField />
        <Field
          name="settlers"
          label="Settlers"
          value={reader?.settlers.join(', ')}
          hint="The output settler's address, and the escrow's, with commas."
        />
        <NoteField />
      </Form>,
      "A reader takes a chain's deposits, fills and refunds from its Open Intents settlers, so the venue reports only orders. It takes the place of any reader that the chain has.",
    );
  },
  actions: {
    async set(visit) {
      const { hadUrl, settlers, ...typed } = visit.form;
      if (hadUrl && !typed.url) throw new Refusal(400, 'url: must be entered again, since the refused form lost it');
      const { chain, ...request } = parse(readerForm, { ...typed, settlers: settlers?.match(/[^\s,;]+/g) }, 'form');
      await setReader(visit.context, chain, request, operatorOf(visit));
      const endpoint = request.url ? 'the new RPC endpoint' : 'the RPC endpoint that was already stored';
      const sentence = `The reader of ${chainName(chain)} is set, with ${endpoint}. It runs within a minute.`;
      return done(visit, sentence, chainPath(chain));
    },
  },
};
