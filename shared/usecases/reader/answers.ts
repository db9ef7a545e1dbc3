import { ZERO_ADDRESS } from '../../contract/address.ts';
import { type Block, NodeFailure } from '../../outbound/chain-node.ts';
import { ASKED_ABOUT } from '../../rules/checks/questions.ts';
import { type Address, hasAddressForm } from '../../rules/ids.ts';
import { toBeReadTo } from '../../rules/orders/order.ts';
import type { Answer, AskedOrder } from '../../rules/orders/steps.ts';
import { SECOND } from '../../rules/time.ts';
import { type AskState, OutOfTime, stateNear } from './calls.ts';
import { fail, type Run } from './run.ts';

const ORDERS_AT_ONCE = 4;
/** A call may be refused for one order alone, which must not keep the others waiting. This many are the node's fault. */
const MOST_REFUSALS = 4;

/** The settler uses the last 20 bytes of a token and a recipient. */
const onEvm = (address: Address) => `0x${address.slice(-40)}` as Address;

/** Gets one run's answers from its node, and spares a node that gives none. */
export class Answers {
  readonly #run: Run;
  readonly #head: Block;
  readonly #place: Block;
  readonly #askState: AskState;
  #refusalsLeft = MOST_REFUSALS;
  #hasAnswered = false;

  constructor(run: Run, head: Block, place: Block) {
    this.#run = run;
    this.#head = head;
    this.#place = place;
    this.#askState = stateNear(head, place.number);
  }

  /** The node has failed, or the run's time is up. */
  get areOver(): boolean {
    return this.#refusalsLeft <= 0;
  }

  /** Asks each order's question, until the node has failed or the run's time is up. */
  async to(orders: readonly AskedOrder[]): Promise<[AskedOrder, Answer][]> {
    const answers: [AskedOrder, Answer][] = [];
    const ask = async (order: AskedOrder): Promise<[AskedOrder, Answer]> => [order, await this.#orNone(order)];
    while (answers.length < orders.length && !this.areOver) {
      const count = this.#hasAnswered ? Math.min(ORDERS_AT_ONCE, this.#refusalsLeft) : 1;
      answers.push(...(await Promise.all(orders.slice(answers.length, answers.length + count).map(ask))));
    }
    return answers;
  }

  async #orNone(order: AskedOrder): Promise<Answer> {
    try {
      const answer = await (order.waiting.state === 'recipient' ? this.#canBePaid(order) : this.#wasFilled(order));
      this.#hasAnswered = true;
      return answer;
    } catch (error) {
      if (error instanceof NodeFailure) {
        fail(this.#run, `${error.message}, when it was asked about an order (eth_call, eth_getCode)`);
        // This order waits even if the chain has been read up to now, so its wait is reported as lag, for the alarm.
        const { metrics, clock } = this.#run.context;
        metrics.add('IndexerLag', Math.round((clock.now() - order.waiting.since) / SECOND));
      } else if (!(error instanceof OutOfTime)) throw error;
      const isRefusal = error instanceof NodeFailure && (error.kind === 'refused' || error.kind === 'reverted');
      this.#refusalsLeft = isRefusal ? this.#refusalsLeft - 1 : 0;
      return { type: 'none' };
    }
  }

  async #wasFilled(order: AskedOrder): Promise<Answer> {
    const { orderId, opening, waiting } = order;
    // The progress may be the venue's, or another run's. This run's node could then answer from before the fill.
    if (this.#place.at < toBeReadTo(order)) return { type: 'none' };
    for (const output of ASKED_ABOUT.settler(order)) {
      const { chain, settler, settlerHash } = output;
      if (chain !== waiting.chain || !settler || !settlerHash) continue;
      if (await this.#askState((block) => this.#run.node.isFilled(settler, orderId, settlerHash, block))) {
        return { type: 'filled', outputIndex: opening.outputs.indexOf(output), block: this.#head.number };
      }
    }
    return { type: 'passed' };
  }

  async #canBePaid(order: AskedOrder): Promise<Answer> {
    const { node, bookmark } = this.#run;
    for (const output of ASKED_ABOUT.recipient(order)) {
      const { chain, settler = bookmark.reader.settlers[0], token = '', recipient } = output;
      if (chain !== order.waiting.chain || !settler || !recipient || !hasAddressForm(token)) continue;
      const to = onEvm(recipient);
      if (token === ZERO_ADDRESS) {
        if (await this.#askState((block) => node.hasCode(to, block)))
          return { type: 'unpayable', reason: 'destination_call' };
      } else if (!(await this.#askState((block) => node.canTransfer(onEvm(token), onEvm(settler), to, block)))) {
        return { type: 'unpayable', reason: 'unfillable' };
      }
    }
    return { type: 'passed' };
  }
}
