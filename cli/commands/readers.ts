import { FillwatchError } from '../../shared/client/error.ts';
import { chainName } from '../../shared/contract/chain-names.ts';
import type { List } from '../../shared/contract/lists.ts';
import type { ReaderAnswer } from '../../shared/contract/readers.ts';
import { SECOND } from '../../shared/rules/time.ts';
import { durationInWords, plural } from '../../shared/views/words.ts';
import { admin, type Noted, path, type Remote } from '../remote/service.ts';
import { show } from '../terminal/output.ts';
import { table, when } from '../terminal/tables.ts';

export async function listReaders(options: Remote): Promise<void> {
  const { data } = await admin<List<ReaderAnswer>>(options, 'GET', '/readers');
  show(options, data, (readers) =>
    table(
      readers,
      {
        Chain: (row) => row.chain,
        Name: (row) => chainName(row.chain),
        State: (row) => row.state,
        Block: (row) => row.block,
        Behind: (row) => durationInWords(row.lagSeconds * SECOND),
        'Cause, or last error': ({ cause, lastError }) =>
          cause ?? (lastError && `${when(lastError.at)}: ${lastError.message}`),
      },
      'No chain has a reader.',
    ),
  );
}

/** The endpoint holds a credential, so like a key it comes only from the environment. */
export async function setReader(chain: string, settlers: string[], options: Noted & { confirmations: string }) {
  const body = {
    settlers: settlers.flatMap((given) => given.match(/[^\s,]+/g) ?? []),
    confirmations: options.confirmations,
    url: process.env.FILLWATCH_RPC_URL || undefined,
    note: options.note,
  };
  const reader = await admin<ReaderAnswer>(options, 'PUT', path`/chains/${chain}/reader`, { body }).catch((error) => {
    if (!(error instanceof FillwatchError)) throw error;
    // Here `url` would read as --url, the service's address.
    throw new FillwatchError(error.messages.map((message) => message.replace(/^url: /, 'FILLWATCH_RPC_URL: ')));
  });
  show(options, reader, () => [
    `The reader of ${chainName(reader.chain)} follows ${plural(reader.settlers.length, 'settler')}, and runs within a minute.`,
  ]);
}

export async function stopReader(chain: string, options: Noted): Promise<void> {
  await admin(options, 'DELETE', path`/chains/${chain}/reader`, { query: { note: options.note } });
  show(options, { stopped: chain }, () => [
    `Stopped the reader of chain ${chain}. Its unfilled orders stay pending until the venue reports its progress,`,
    `or until "fillwatch chains forget ${chain}".`,
  ]);
}
