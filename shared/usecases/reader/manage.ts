import type { ReaderAnswer, ReaderRequest } from '../../contract/readers.ts';
import { iso, isoOrNull } from '../../contract/time.ts';
import { Refusal } from '../../errors.ts';
import { type Block, type ChainNode, type Connect, NodeFailure } from '../../outbound/chain-node.ts';
import { rpcNode } from '../../outbound/rpc-node.ts';
import { type Address, type Chain, isEvm } from '../../rules/ids.ts';
import { SECOND } from '../../rules/time.ts';
import { type ChainProgress, chainProgress, readersInUse, sentBack } from '../../store/kinds/chains.ts';
import { READERS, type Reader, readers } from '../../store/kinds/readers.ts';
import { rpcEndpoints } from '../../store/kinds/rpc-endpoints.ts';
import { getOne, getRange, within } from '../../store/read.ts';
import { newId } from '../../store/store.ts';
import { transact } from '../../store/transact.ts';
import { readerState } from '../../views/chain-state.ts';
import { audit, type Operator } from '../audit.ts';
import { readChainProgress } from '../chains/progress.ts';
import type { Context } from '../context.ts';
import { heldAtOrBefore } from './blocks.ts';
import { checkChain, OutOfTime, stateNear, withRetries } from './calls.ts';
import { noteReadersInUse } from './in-use.ts';
import { earliestPending } from './pending.ts';
import { HEAD_START } from './place.ts';

/** Even with a last call that times out, checking an endpoint ends within API Gateway's 30 s. */
const CHECKING_BUDGET = 15 * SECOND;
/** A reader's place is about this many blocks behind the newest. */
const OLDER_BY = 64;

const readerView = (reader: Reader, progress: ChainProgress | undefined, now: number): ReaderAnswer => ({
  chain: reader.chain,
  ...readerState(reader, progress, now),
  settlers: reader.settlers,
  confirmations: reader.confirmations,
  setAt: iso(reader.setAt),
  block: reader.place?.number ?? null,
  lagSeconds: Math.max(0, Math.round((now - (reader.place?.at ?? reader.startAt)) / SECOND)),
  ranAt: isoOrNull(reader.ranAt),
  failing: reader.failing ?? false,
  lastError: reader.lastError ? { at: iso(reader.lastError.at), message: reader.lastError.message } : null,
});

export async function listReaders(context: Context): Promise<ReaderAnswer[]> {
  const [all, chains] = await Promise.all([getRange(context, readers, within(READERS)), readChainProgress(context)]);
  const progressOf = ({ chain }: Reader) => chains.find((progress) => progress.chain === chain);
  return all.map((reader) => readerView(reader, progressOf(reader), context.clock.now()));
}

/** Gives a chain a reader, or changes the one that it has. With a settler that is new to it, it starts over. */
export async function setReader(
  context: Context,
  chain: Chain,
  request: ReaderRequest,
  operator: Operator,
  connect: Connect = (url) => rpcNode(url),
): Promise<ReaderAnswer> {
  if (!isEvm(chain)) throw new Refusal(400, 'chain: only an EVM chain can have a reader');
  const noEndpoint = new Refusal(400, 'url: is required, since the chain has no RPC endpoint yet');
  const url = request.url ?? (await getOne(context, rpcEndpoints, { chain }))?.url;
  if (!url) throw noEndpoint;
  const node = withRetries(connect(url), context.clock, context.clock.elapsed() + CHECKING_BUDGET);
  const [earliest, head] = await Promise.all([earliestPending(context, chain), check(node, chain, request.settlers)]);

  return transact(context, (tx) => {
    if (request.url) {
      tx.put(rpcEndpoints, { ...tx.get(rpcEndpoints, { chain }), chain, url, setAt: tx.now });
      audit(context, tx, operator, 'rpc.set', { chain });
    }
    const endpoint = tx.get(rpcEndpoints, { chain });
    if (!endpoint) throw noEndpoint;
    const [old, progress] = [tx.get(readers, { chain }), tx.get(chainProgress, { chain })];
    const settings = { settlers: [...new Set(request.settlers)], confirmations: request.confirmations };
    const { settlers } = settings;
    const checkedEndpoint = endpoint.url === url ? endpoint.setAt : undefined;
    const changed = { chain, ...settings, setAt: tx.now, turn: newId(context), checkedEndpoint, width: undefined };
    const headAt = Math.max(old?.headAt ?? 0, Math.min(head.at, tx.now));

    const startAt = Math.min(earliest - HEAD_START, old?.place?.at ?? old?.startAt ?? tx.now);
    const goesOn = old && progress && settlers.every((settler) => old.settlers.includes(settler));
    const reader = goesOn
      ? { ...old, ...changed }
      : { ...old, ...changed, startAt, place: undefined, trail: [], seen: undefined };
    const restarted = { ...sentBack(progress, startAt, tx.now), readFrom: startAt };
    tx.put(readers, { ...reader, headAt });
    if (!tx.peek(readersInUse, {})) tx.put(readersInUse, { since: tx.now });
    tx.put(chainProgress, { ...progress, chain, settlers, reportedAt: tx.now, ...(!goesOn && restarted) });
    audit(context, tx, operator, 'reader.set', { chain, ...settings });
    return readerView(reader, tx.get(chainProgress, { chain }), tx.now);
  });
}

/** Tries every kind of call that a reader makes, and returns the node's newest block. */
async function check(node: ChainNode, chain: Chain, settlers: readonly Address[]): Promise<Block> {
  try {
    const [head] = await Promise.all([node.block('latest'), checkChain(node, chain)]);
    const older = await needed('older blocks (eth_getBlockByNumber)', heldAtOrBefore(node, head.number - OLDER_BY));
    const askState = stateNear(head, older.number);
    await Promise.all([
      needed('logs (eth_getLogs)', checkLogs(node, settlers, head)),
      needed('code (eth_getCode)', checkCode(node, chain, settlers)),
      // Asking a settler for a token transfer reverts, and that is enough to show that the node runs calls.
      ...settlers.slice(0, 1).map((to) =>
        needed(
          'calls (eth_call)',
          askState((block) => node.canTransfer(to, to, to, block)),
        ),
      ),
    ]);
    return head;
  } catch (error) {
    if (error instanceof OutOfTime) throw new Refusal(503, 'url: The RPC endpoint did not answer in time');
    if (error instanceof NodeFailure) throw new Refusal(error.kind === 'refused' ? 400 : 503, `url: ${error.message}`);
    throw error;
  }
}

/** Names what the node would not serve. */
const needed = <Answer>(what: string, trial: Promise<Answer>): Promise<Answer> =>
  trial.catch((error) => {
    if (!(error instanceof NodeFailure)) throw error;
    const isPassing = ['busy', 'limited', 'slow'].includes(error.kind);
    throw new Refusal(isPassing ? 503 : 400, `url: must serve ${what}. ${error.message}`);
  });

async function checkCode(node: ChainNode, chain: Chain, settlers: readonly Address[]): Promise<void> {
  for (const settler of settlers) {
    if (!(await node.hasCode(settler, 'latest')))
      throw new Refusal(400, `settlers: ${settler} has no code on ${chain}`);
  }
}

/** Some nodes have no logs yet for their newest blocks, and others none for older ones. Either answer will do. */
async function checkLogs(node: ChainNode, settlers: readonly Address[], head: Block): Promise<void> {
  for (const orderIds of [undefined, [head.hash]]) {
    const logsOf = (block: number) => node.logs({ settlers, orderIds }, block, block);
    await logsOf(head.number).catch(() => logsOf(Math.max(0, head.number - 1000)));
  }
}

/** The chain's progress stays, so its orders go on waiting: with nobody to report fills, each would become a miss. */
export async function stopReader(context: Context, chain: Chain, operator: Operator): Promise<void> {
  await transact(context, (tx) => {
    if (!tx.get(readers, { chain })) throw new Refusal(404, 'chain: it has no reader');
    const progress = tx.get(chainProgress, { chain });
    tx.delete(readers, { chain });
    if (progress)
      tx.put(chainProgress, {
        ...progress,
        settlers: undefined,
        readFrom: undefined,
        readTo: undefined,
        isLagging: undefined,
        isReaderStopped: true,
      });
    audit(context, tx, operator, 'reader.stop', { chain });
  });
  await noteReadersInUse(context);
}
