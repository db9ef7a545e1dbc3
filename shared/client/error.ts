import { Refusal, type RefusalCode } from '../errors.ts';

export type ErrorCode = RefusalCode | 'unreachable';

export interface Failure {
  code?: ErrorCode;
  status?: number;
  transient?: boolean;
  retryAfterMs?: number;
  answer?: object;
}

/** A call that failed, or input that Fillwatch would refuse. It never holds the key, and so is safe to log. */
export class FillwatchError extends Error {
  override readonly name = 'FillwatchError';
  /** Absent if the answer had none, as a proxy's has not. */
  readonly code: ErrorCode | undefined;
  /** The HTTP status. Absent if there was no answer. */
  readonly status: number | undefined;
  readonly messages: string[];
  /** The same request may succeed later. */
  readonly transient: boolean;
  readonly retryAfterMs: number | undefined;
  readonly #answer: object | undefined;

  constructor(messages: string | readonly string[], failure: Failure = {}) {
    const list = [messages].flat();
    super(list.join('\n'));
    this.code = failure.code;
    this.status = failure.status;
    this.messages = list;
    this.transient = failure.transient ?? false;
    this.retryAfterMs = failure.retryAfterMs;
    this.#answer = failure.answer;
  }

  /** The answer's body, if it has the shape of Fillwatch's errors. A getter, so that logging the error leaves it out. */
  get answer(): object | undefined {
    return this.#answer;
  }
}

export const invalid = (message: string) => new FillwatchError(message, { code: 'invalid', status: 400 });

export const asFillwatchError = (caught: unknown): FillwatchError =>
  caught instanceof FillwatchError ? caught : new FillwatchError(String(caught));

export const WRONG_KEY_OR_PATH = [401, 403, 404];

/** Runs one of the contract's readers, and turns its refusal into the error that the server's would have become. */
export function refusing<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof Refusal
      ? new FillwatchError(error.messages, { code: error.code, status: error.status })
      : error;
  }
}

export const warn = (message: string): void => process.emitWarning(message, 'FillwatchWarning');

/** Calls a listener of the caller's. Its failure must not stop the background work that called it. */
export function notify<Args extends unknown[]>(listener: (...args: Args) => unknown, ...args: Args): void {
  (async () => listener(...args))().catch((error) => warn(`A listener failed: ${error}`));
}
