import { chainName } from '../../../shared/contract/chain-names.ts';
import type { ChainAnswer, ChainState } from '../../../shared/contract/readers.ts';
import { SECOND } from '../../../shared/rules/time.ts';
import { CHAIN_STATE_NAMES } from '../../../shared/views/chain-state.ts';
import { Form, NoteField } from '../ui/form.tsx';
import { roughly, Time } from '../ui/format.tsx';
import { Badge, Card, type Tone } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { READERS } from './paths.ts';

const MOST_CHAINS = 200;

const TONES: Record<ChainState['state'], Tone> = {
  failing: 'bad',
  stalled: 'warn',
  behind: 'bad',
  unwatched: 'warn',
  starting: 'calm',
  current: 'good',
};

export const StateOfChain = ({ state, cause }: ChainState) => (
  <>
    <Badge tone={TONES[state]}>{CHAIN_STATE_NAMES[state]}</Badge> {cause}
  </>
);

const StopWaiting = ({ chain }: ChainAnswer) => (
  <Form
    action="forget"
    hidden={{ chain }}
    submit="Stop waiting"
    submitLabel={`Stop waiting for ${chainName(chain)}`}
    inline
  >
    <NoteField />
  </Form>
);

export const ChainStates = ({ chains }: { chains: readonly ChainAnswer[] }) => (
  <Card
    title="How far each chain has been read"
    about="An unfilled order is not judged until its chain has been read far enough."
    more={{ href: READERS, label: 'Readers' }}
  >
    <Table
      rows={chains.slice(0, MOST_CHAINS)}
      empty="The venue has not reported how far it has read any chain, and none has a reader."
      columns={[
        ['Chain', ({ chain }) => <strong title={chain}>{chainName(chain)}</strong>],
        ['State', (row) => <StateOfChain {...row} />],
        ['Lag', ({ lagSeconds }) => lagSeconds !== null && roughly(lagSeconds * SECOND)],
        ['Read up to', ({ indexedTo }) => indexedTo && <Time at={indexedTo} />],
        [
          'Read by',
          (row) =>
            row.hasReader
              ? 'Its reader'
              : row.indexedTo && (
                  <>
                    The venue <StopWaiting {...row} />
                  </>
                ),
        ],
      ]}
    />
    {chains.length > MOST_CHAINS && <p class="muted">And {chains.length - MOST_CHAINS} with less lag.</p>}
  </Card>
);
