import { chainName } from '../../shared/contract/chain-names.ts';
import type { List } from '../../shared/contract/lists.ts';
import type { ChainAnswer } from '../../shared/contract/readers.ts';
import { SECOND } from '../../shared/rules/time.ts';
import { durationInWords } from '../../shared/views/words.ts';
import { admin, itemsOf, type Noted, path, type Remote } from '../remote/service.ts';
import { show } from '../terminal/output.ts';
import { table, when } from '../terminal/tables.ts';

export async function listChains(options: Remote): Promise<void> {
  const data = itemsOf(await admin<List<ChainAnswer>>(options, 'GET', '/chains'));
  show(options, data, (chains) =>
    table(
      chains,
      {
        Chain: (row) => row.chain,
        Name: (row) => chainName(row.chain),
        State: (row) => row.state,
        'Read up to': ({ indexedTo }) => indexedTo && when(indexedTo),
        Behind: ({ lagSeconds }) => (lagSeconds === null ? null : durationInWords(lagSeconds * SECOND)),
        Cause: (row) => row.cause,
      },
      'No chain has a reader, and no indexer has reported its progress.',
    ),
  );
}

export async function forgetChain(chain: string, options: Noted): Promise<void> {
  await admin(options, 'DELETE', path`/chains/${chain}`, { query: { note: options.note } });
  show(options, { forgotten: chain }, () => [
    `Orders to chain ${chain} no longer wait for its indexer, until it reports again.`,
  ]);
}
