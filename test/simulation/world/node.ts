import { NodeFailure } from '../../../shared/outbound/chain-node.ts';
import { DAY, SECOND } from '../../../shared/rules/time.ts';

export const SETTLER = `0x${'5e'.repeat(20)}`;
export const ESCROW = `0x${'e5'.repeat(20)}`;
export const COIN = `0x${'00'.repeat(20)}`;
export const TOKEN = `0x${'70'.repeat(20)}`;
export const FROZEN_TOKEN = `0x${'7f'.repeat(20)}`;
export const USER = `0x${'d0'.repeat(20)}`;
/** Every token refuses to pay this address. */
export const BLOCKED = `0x${'db'.repeat(20)}`;
export const CONTRACT = `0x${'dc'.repeat(20)}`;
export const CONFIRMATIONS = 2;
const BLOCK_TIME = 2 * SECOND;
/** A node has a block's logs at most this long after it has the block. */
const LONGEST_LOG_LAG = 20 * SECOND;

/** How a node leaves a log out with no error: from every answer, or from all but those for particular orders. */
export const FOR_GOOD = 'node omits a log for good';
const FROM_WIDE_ANSWERS = 'node omits a log from wide answers';

/** An output's key in its settler's records. */
export const settlerHashOf = (hash) => `record of ${hash}`;

/** Why a solver cannot count on paying an output, if it cannot. */
export function refusalOf({ token, recipient }) {
  if (token === COIN) return recipient === CONTRACT ? 'destination_call' : undefined;
  return token === FROZEN_TOKEN || recipient === BLOCKED ? 'unfillable' : undefined;
}

/** A simulated EVM chain, with a block every two seconds. */
export class Node {
  chain;
  /** Each has the block that holds it, `shownAt` if it is there only since a reorganisation, and how it is `omitted`. */
  logs = [];
  /** Spans in which the node answers nothing, while its chain goes on. */
  downtimes = [];
  /** Spans in which the node has no new block. Those of a span come at its end, as after a sequencer's halt. */
  standstills = [];
  /** The dates of the blocks that it has named as its newest. */
  heads = [];
  /** The records that the settler has been asked for. */
  asked = new Set();
  /** The first block that each reorganisation replaced, and when. */
  reorganisations = [];
  readers = 0;
  /** How often a reader has raised the alarm for one. */
  alarms = 0;
  #world;
  #genesis;
  /** Logs that only the next reorganisation's branch has, if that is deep enough. */
  #otherBranch = [];

  constructor(world, chain) {
    this.chain = chain;
    this.#world = world;
    this.#genesis = world.scheduler.now - 2 * DAY;
  }

  get head() {
    return Math.floor((this.#world.scheduler.now - this.#genesis) / BLOCK_TIME);
  }

  /** The newest block that the node has. */
  get shownHead() {
    const { now } = this.#world.scheduler;
    const since = Math.min(now, ...this.standstills.filter(({ to }) => now < to).map(({ from }) => from));
    return Math.floor((since - this.#genesis) / BLOCK_TIME);
  }

  isDownAt(instant) {
    return this.downtimes.some(({ from, to }) => from <= instant && instant < to);
  }

  logsOf(orderId, settlerHash) {
    return this.logs.filter((log) => log.orderId === orderId && settlerHashOf(log.outputHash) === settlerHash);
  }

  block(number) {
    const branch = this.reorganisations.findLastIndex(({ first }) => first <= number);
    return { number, hash: `${number}/${branch}`, at: this.#genesis + number * BLOCK_TIME };
  }

  /**
   * Puts a fill or a deposit into the first block from its date on that is still to be made. A solver whose fill is only
   * on a branch that never shows has not filled, so an honest market has none there.
   */
  emit(fact) {
    const { plot, faults, records, isHonest } = this.#world;
    const block = Math.max(this.head + 1, Math.ceil((fact.at - this.#genesis) / BLOCK_TIME));
    const omitted = [FOR_GOOD, FROM_WIDE_ANSWERS].find((fault) => faults.strikes(fault, plot));
    const log = { ...fact, block, at: this.block(block).at, omitted };
    records.noteSent({ ...fact, at: log.at });
    (!isHonest && plot.odds(fact.filler ? 0.3 : 0.1) ? this.#otherBranch : this.logs).push(log);
  }

  /** Replaces the blocks of the last `depth` ms. The new ones have the old ones' logs, and may have more. */
  reorganise(depth) {
    const { scheduler } = this.#world;
    const first = this.head - Math.ceil(depth / BLOCK_TIME);
    this.reorganisations.push({ first, at: scheduler.now });
    const shown = this.#otherBranch.filter(({ block }) => block >= first && block <= this.head);
    this.#otherBranch = this.#otherBranch.filter((log) => !shown.includes(log));
    this.logs.push(...shown.map((log) => ({ ...log, shownAt: scheduler.now })));
  }
}

/** The chain's RPC endpoint, as one instance meets it. */
export function endpointOf({ node, scheduler, chance, faults }, { wait, trace }) {
  async function arrive(...numbers) {
    await wait(chance.between(5, 200));
    if (node.isDownAt(scheduler.now)) throw new NodeFailure('busy', 'cannot be reached');
    if (faults.strikes('node rate-limits')) throw new NodeFailure(chance.pick(['busy', 'limited']), 'is busy');
    if (faults.strikes('node times out')) {
      await wait(10 * SECOND);
      throw new NodeFailure('slow', 'did not answer in time');
    }
    const head = node.shownHead - (faults.strikes('node is behind') ? chance.between(1, 60) : 0);
    if (numbers.some((number) => number > head)) throw new NodeFailure('lacking', 'is behind');
    return head;
  }
  const cap = faults.strikes('node caps ranges') ? chance.pick([10, 2000]) : Number.POSITIVE_INFINITY;
  const [refusesCalls, hasLatestOnly, isUndated] = [
    'node refuses calls',
    'node has only its latest state',
    'node dates no deposit',
  ].map((fault) => faults.strikes(fault));

  /** The block whose state answers a call. */
  async function stateAt(block) {
    await arrive(block === 'latest' ? 0 : block);
    if (refusesCalls || (hasLatestOnly && block !== 'latest')) throw new NodeFailure('refused', 'refused the call');
    return block === 'latest' ? node.shownHead : block;
  }

  return {
    chainId: () => arrive().then(() => BigInt(node.chain.split(':')[1])),
    hasCode: (address, block) => stateAt(block).then(() => [SETTLER, ESCROW, CONTRACT].includes(address)),
    canTransfer: (token, _from, recipient, block) => stateAt(block).then(() => !refusalOf({ token, recipient })),
    async block(number) {
      const head = await arrive(number === 'latest' ? 0 : number);
      if (number !== 'latest') return node.block(number);
      node.heads.push(node.block(head).at);
      return node.block(head);
    },
    async logs({ settlers, orderIds }, from, to) {
      await arrive(to);
      if (to - from >= cap) throw new NodeFailure('refused', 'refused the range');
      const knownTo = scheduler.now - (faults.strikes('node lacks new logs') ? LONGEST_LOG_LAG : 0);
      const isWanted = ({ orderId, omitted }) =>
        orderIds ? orderIds.includes(orderId) && omitted !== FOR_GOOD : !omitted;
      const logs = node.logs
        .filter(({ escrow = SETTLER }) => settlers.includes(escrow))
        .filter(({ block, at }) => block >= from && block <= to && at <= knownTo)
        .filter(isWanted);
      trace?.(`logs ${from} to ${to}: ${logs.map(({ orderId, outputHash = orderId }) => outputHash).join(' ')}`);
      const repeated = logs.length > 0 && faults.strikes('node repeats logs') ? logs : [];
      return [...logs, ...repeated].map(({ shownAt: _at, omitted: _how, ...log }) =>
        isUndated && log.escrow ? { ...log, at: undefined } : log,
      );
    },
    async isFilled(settler, orderId, settlerHash, tag) {
      const block = await stateAt(tag);
      node.asked.add(settlerHash);
      return settler === SETTLER && node.logsOf(orderId, settlerHash).some((log) => log.block <= block);
    },
  };
}
