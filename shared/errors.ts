const CODE_OF = {
  400: 'invalid',
  401: 'unauthorized',
  403: 'forbidden',
  404: 'not_found',
  409: 'conflict',
  413: 'too_large',
  429: 'throttled',
  500: 'internal',
  503: 'unavailable',
} as const;

export type RefusalStatus = keyof typeof CODE_OF;
/** What a program tells errors apart by. A proxy can answer with any status, but not with one of these. */
export type RefusalCode = (typeof CODE_OF)[RefusalStatus] | 'dated_ahead' | 'unknown_key';

/** A request that Fillwatch declines. Its messages are written for the caller, and are safe to show. */
export class Refusal extends Error {
  readonly status: RefusalStatus;
  readonly code: RefusalCode;
  readonly messages: readonly string[];
  /** More fields for the answer, for a program to act on. */
  readonly details: object | undefined;

  constructor(
    status: RefusalStatus,
    messages: string | readonly string[],
    options?: ErrorOptions & { code?: RefusalCode; details?: object },
  ) {
    const list = typeof messages === 'string' ? [messages] : messages;
    super(list.join('\n'), options);
    this.status = status;
    this.code = options?.code ?? CODE_OF[status];
    this.messages = list;
    this.details = options?.details;
  }
}

/** The work could not be done just now, and may or may not have been stored. The same request can be sent again. */
export const unavailable = (cause: unknown): Refusal =>
  new Refusal(503, 'Fillwatch is busy or cannot reach its table. Send the same request again.', { cause });

/** An error in one short line for an operator. That the table is busy says less than why it is. */
export function causeInWords(error: unknown): string {
  const cause = error instanceof Refusal && error.cause instanceof Error ? error.cause : error;
  return String(cause)
    .replace(/^Error: /, '')
    .replace(/\s+/g, ' ')
    .slice(0, 400)
    .replace(/\.?$/, '.');
}
