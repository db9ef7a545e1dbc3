import * as z from 'zod';
import { chain, chainOrName } from '../../../shared/contract/chain.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { parse } from '../../../shared/contract/parse.ts';
import { type ReaderAnswer, readerRequest } from '../../../shared/contract/readers.ts';
import { SECOND } from '../../../shared/rules/time.ts';
import { listReaders, setReader, stopReader } from '../../../shared/usecases/reader/manage.ts';
import { grouped } from '../../../shared/views/words.ts';
import { ChainField } from '../ui/chain-field.tsx';
import { Field, Form, NoteField } from '../ui/form.tsx';
import { roughly, Time } from '../ui/format.tsx';
import { Card, Facts, Heading } from '../ui/parts.tsx';
import { askFirst } from '../ui/question.tsx';
import { done, type OperatorVisit, type Route, readForm } from '../visit/route.ts';
import { StateOfChain } from './chain-states.tsx';
import { operatorOf } from './operator.ts';

const ReaderCard = (reader: ReaderAnswer) => (
  <Card title={chainName(reader.chain)}>
    <Facts
      rows={[
        ['State', <StateOfChain {...reader} />],
        ['Last block', reader.block !== null && grouped(reader.block)],
        ['Behind by', roughly(reader.lagSeconds * SECOND)],
        ['Last run', reader.ranAt && <Time at={reader.ranAt} />],
        [
          'Last error',
          reader.lastError && (
            <>
              {reader.lastError.message}. <Time at={reader.lastError.at} />
            </>
          ),
        ],
        [
          'Settlers',
          reader.settlers.map((settler) => (
            <div>
              <code>{settler}</code>
            </div>
          )),
        ],
        ['Confirmations', reader.confirmations],
      ]}
    />
    <Form action="stop" hidden={{ chain: reader.chain }} submit="Stop reader" look="danger" inline>
      <NoteField />
    </Form>
  </Card>
);

const SetReader = () => (
  <Card title="Set a reader" about="It takes the place of the reader that the chain has.">
    <Form action="set" submit="Set reader">
      <div class="row">
        <ChainField />
        <Field name="confirmations" label="Confirmations" type="number" hint="Blocks to wait for before one is read." />
      </div>
      <Field
        name="url"
        label="RPC endpoint"
        type="url"
        optional
        forget
        hint="Never shown again. Empty: the stored one."
      />
      <Field name="settlers" label="Settlers" hint="The output settler's address, and the escrow's, with commas." />
      <NoteField />
    </Form>
  </Card>
);

export const readersRoute: Route<OperatorVisit> = {
  path: '/chains/readers',
  async page({ context }) {
    const body = (
      <>
        <Heading title="Readers">
          A reader takes a chain's fills and refunds from its Open Intents settlers, so the venue reports only orders.
        </Heading>
        {(await listReaders(context)).map((reader) => (
          <ReaderCard {...reader} />
        ))}
        <SetReader />
      </>
    );
    return { title: 'Readers', body };
  },
  actions: {
    async set(visit) {
      const typed = { ...visit.form, settlers: visit.form.settlers?.match(/[^\s,;]+/g) };
      const { chain: id, ...request } = parse(readerRequest.extend({ chain: chainOrName }), typed, 'form');
      await setReader(visit.context, id, request, operatorOf(visit));
      return done(visit, `The reader of ${chainName(id)} is set. It runs within a minute.`);
    },
    async stop(visit) {
      const [{ chain: id }, operator] = [readForm(visit, z.object({ chain })), operatorOf(visit)];
      const name = chainName(id);
      if (!visit.isConfirmed) {
        const body = (
          <p>
            Fillwatch will no longer see fills on {name} unless the venue reports them. Unfilled orders to it stay
            pending until the venue reports the chain's progress, or you stop waiting for that under Chains.
          </p>
        );
        return askFirst(visit, { title: `Stop the reader of ${name}?`, body, submit: 'Stop reader' });
      }
      await stopReader(visit.context, id, operator);
      return done(visit, `The reader of ${name} is stopped.`);
    },
  },
};
