import { ZERO_ADDRESS } from '../../contract/address.ts';
import { type ChainNode, type LogFilter, NodeFailure, type SettlerLog } from '../../outbound/chain-node.ts';
import type { Reader } from '../../store/kinds/readers.ts';

/** This many logs can be stored in a few seconds. */
const LOGS_AT_ONCE = 1000;
/** Each block whose logs the node has not dated costs a call, and a run must be able to finish a part. */
const UNDATED_BLOCKS_AT_ONCE = 20;

/** How many of these logs, which are in the order of their blocks, are stored together. */
function lengthOfPart(logs: readonly SettlerLog[]): number {
  const part = logs.slice(0, LOGS_AT_ONCE);
  const undated = new Set(part.filter(({ at }) => at === undefined).map(({ block }) => block));
  const end = [...undated][UNDATED_BLOCKS_AT_ONCE] ?? Number.POSITIVE_INFINITY;
  return part.filter(({ block }) => block < end).length;
}

/**
 * Fetches logs in ranges as wide as the node allows. Every node words its cap differently, so the cap is found by trial:
 * the next range is `step` blocks wider than the widest that was `answered`. An answer doubles the step and a refusal
 * halves it, until it is 0 and the cap is learnt.
 */
export class LogRanges {
  readonly #node: ChainNode;
  #servesLogs = false;
  width: Reader['width'];

  constructor(node: ChainNode, width: Reader['width']) {
    this.#node = node;
    this.width = width;
  }

  /** The logs of the blocks `first` to `last`, a part at a time. `readTo` is the last block that is then complete. */
  async *read(filter: LogFilter, first: number, last: number): AsyncGenerator<{ logs: SettlerLog[]; readTo: number }> {
    for (let from = first; from <= last; ) {
      const { logs, to } = await this.#widestFrom(filter, from, last);
      logs.sort((a, b) => a.block - b.block);
      // Some nodes stop at a round number of logs with no error, so what follows the last of them is asked for again.
      const cutAt = logs.length % 100 === 0 ? logs.at(-1)?.block : undefined;
      const readTo = cutAt === undefined ? to : Math.min(to, Math.max(from, cutAt - 1));
      do {
        const part = logs.splice(0, lengthOfPart(logs));
        yield { logs: part, readTo: logs[0] ? Math.min(readTo, logs[0].block - 1) : readTo };
      } while (logs.length > 0);
      from = readTo + 1;
    }
  }

  async #widestFrom(filter: LogFilter, from: number, last: number): Promise<{ logs: SettlerLog[]; to: number }> {
    const before = this.width;
    for (;;) {
      const { answered, step } = this.width ?? { answered: Number.POSITIVE_INFINITY, step: 0 };
      const blocks = Math.min(answered + step, last - from + 1);
      const to = from + blocks - 1;
      try {
        const logs = await this.#node.logs(filter, from, to);
        this.#servesLogs = true;
        if (blocks > answered) this.width = { answered: blocks, step: 2 * step };
        return { logs, to };
      } catch (error) {
        if (!(error instanceof NodeFailure) || error.kind === 'limited') throw error;
        if (blocks === 1) {
          // Even one block is refused, so the range was not too wide, and the earlier width is restored.
          this.width = before;
          this.tryWider();
          throw error;
        }
        // A node that serves no logs at all would otherwise be asked at every width down to one block, in each run.
        if (!this.#servesLogs) await this.#node.logs(filter, from, from);
        this.#servesLogs = true;
        const mayBeCap = blocks > answered + 1 || (blocks === answered + 1 && (await this.#refusesEmpty(from, to)));
        const known = mayBeCap ? answered : 0;
        this.width = { answered: known, step: Math.floor((blocks - known) / 2) };
      }
    }
  }

  /** Tells a cap on blocks, which is worth remembering, from a cap on results or a passing fault. */
  async #refusesEmpty(from: number, to: number): Promise<boolean> {
    try {
      await this.#node.logs({ settlers: [ZERO_ADDRESS] }, from, to);
      return false;
    } catch (error) {
      if (error instanceof NodeFailure && error.kind !== 'limited') return true;
      throw error;
    }
  }

  /** For a reader that is not keeping up: the cap may have been lifted, or learnt from a fault. */
  tryWider(): void {
    if (this.width?.step === 0) this.width = { ...this.width, step: 1 };
  }
}
