export type RefusalStatus = 400 | 401 | 403 | 404 | 409 | 413 | 429 | 500 | 503;

/** A request that Fillwatch declines. Its messages are written for the caller, and are safe to show. */
export class Refusal extends Error {
  readonly status: RefusalStatus;
  readonly messages: readonly string[];
  /** More fields for the answer, for a program to act on. */
  readonly details: object | undefined;

  constructor(
    status: RefusalStatus,
    messages: string | readonly string[],
    options?: ErrorOptions & { details?: object },
  ) {
    const list = typeof messages === 'string' ? [messages] : messages;
    super(list.join('\n'), options);
    this.status = status;
    this.messages = list;
    this.details = options?.details;
  }
}

/** The work could not be done just now, and may or may not have been stored. The same request can be sent again. */
export const unavailable = (cause: unknown): Refusal =>
  new Refusal(503, 'Fillwatch is busy or cannot reach its table. Send the same request again.', { cause });
