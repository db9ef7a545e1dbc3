import type { List } from '../contract/lists.ts';
import type { SwapAnswer } from '../contract/maker-answers.ts';
import type { OrderAnswer } from '../contract/order-answers.ts';
import type { PauseAnswer } from '../contract/pause-answers.ts';
import type { OwnIdentityAnswer } from '../contract/registration.ts';
import type { ReliabilityAnswer } from '../contract/reliability-answers.ts';
import type { DeliveryAnswer, TestAnswer, WebhookAnswer, WebhookFormat } from '../contract/webhooks.ts';
import type { Id } from './auction.ts';
import { Connection, type ConnectionOptions } from './http.ts';
import { type OrdersQuery, type PageQuery, pathPart, type SwapsQuery } from './queries.ts';

export interface ChainAddress {
  account: string;
  chain: Id;
}

const ROOT = '/api/v1/solver';

/** A solver's or a maker's view of itself. It takes that solver's key. */
export class SolverClient {
  readonly #connection: Connection;

  constructor(options: ConnectionOptions) {
    this.#connection = new Connection(options);
  }

  reliability(): Promise<ReliabilityAnswer> {
    return this.#get('/reliability');
  }

  pauses(query?: PageQuery): Promise<List<PauseAnswer>> {
    return this.#get('/reliability/pauses', query);
  }

  orders(query?: OrdersQuery): Promise<List<OrderAnswer>> {
    return this.#get('/orders', query);
  }

  async order(orderId: Id): Promise<OrderAnswer> {
    return this.#get(`/orders/${pathPart(orderId)}`);
  }

  swaps(query?: SwapsQuery): Promise<List<SwapAnswer>> {
    return this.#get('/swaps', query);
  }

  async swap(swapId: Id): Promise<SwapAnswer> {
    return this.#get(`/swaps/${pathPart(swapId)}`);
  }

  /** Fetches a message, has `sign` sign it with the address's key, and registers the address. */
  async register({ account, chain }: ChainAddress, sign: (message: string) => string | Promise<string>): Promise<void> {
    const { message } = (await this.#get<{ data: { message: string } }>('/register/message')).data;
    const body = { account, chain, message, signature: await sign(message) };
    await this.#connection.call('POST', `${ROOT}/register`, { body });
  }

  async unregister({ account, chain }: ChainAddress): Promise<void> {
    await this.#connection.call('POST', `${ROOT}/unregister`, { body: { account, chain } });
  }

  async identities(): Promise<OwnIdentityAnswer[]> {
    return (await this.#connection.call<{ data: OwnIdentityAnswer[] }>('GET', '/solver-api/solver/identities')).data;
  }

  webhook(): Promise<WebhookAnswer> {
    return this.#get('/webhook');
  }

  /** Each call makes a new secret, so it is never repeated: a slow first attempt could replace the secret returned. */
  setWebhook(url: string, { format }: { format?: WebhookFormat } = {}): Promise<{ url: string; secret: string }> {
    return this.#connection.call('PUT', `${ROOT}/webhook`, { body: { url, format }, repeatable: false });
  }

  /** Has a signed notice of type `test` sent to the webhook now. A receiver that fails is a result, not an error. */
  testWebhook(): Promise<TestAnswer> {
    return this.#connection.call('POST', `${ROOT}/webhook/test`, { repeatable: false });
  }

  removeWebhook(): Promise<void> {
    return this.#connection.call('DELETE', `${ROOT}/webhook`);
  }

  deliveries(query?: PageQuery): Promise<List<DeliveryAnswer>> {
    return this.#get('/webhook/deliveries', query);
  }

  #get<Answer>(path: string, query?: OrdersQuery | SwapsQuery): Promise<Answer> {
    return this.#connection.call('GET', ROOT + path, { query });
  }
}
