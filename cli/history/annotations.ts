import type { Connection } from '../../shared/client/http.ts';
import { readAddress } from '../../shared/contract/address.ts';
import type { List } from '../../shared/contract/lists.ts';
import type { IdentityAnswer } from '../../shared/contract/registration.ts';
import { Refusal } from '../../shared/errors.ts';
import type { Address, Chain } from '../../shared/rules/ids.ts';
import { path, refusedWith } from '../remote/service.ts';
import { partiesTo } from './parties.ts';
import type { Line } from './read.ts';

const note = 'Imported with a history';

const EXCUSES = {
  order: (orderId: string) => ({ route: 'excused-orders', body: { orderId } }),
  swap: (swapId: string) => ({ route: 'excused-swaps', body: { swapId } }),
};

/** What a history says beside its events. The API takes that by an operator's routes. */
export class Annotated {
  readonly #claims = new Map<Address, Line & { registeredTo: string }>();
  readonly #excused = new Map<string, { route: string; body: object }>();
  readonly #destinations = new Map<string, Chain | undefined>();

  get isEmpty(): boolean {
    return this.#claims.size + this.#excused.size === 0;
  }

  add(line: Line): void {
    const { event, registeredTo, excused } = line;
    const { address, deal } = partiesTo(event);
    // An address has one owner at a time, and a service can be given only the latest.
    if (address && registeredTo && event.at >= (this.#claims.get(address)?.event.at ?? 0)) {
      this.#claims.set(address, { ...line, registeredTo });
    }
    if (event.type === 'order.opened') this.#destinations.set(event.orderId, event.outputs[0]?.chain);
    if (excused && deal?.isStart) this.#excused.set(`${deal.kind} ${deal.id}`, EXCUSES[deal.kind](deal.id));
  }

  /** Comes before the events, since an order's owner is fixed when it is recorded. Returns how many were new. */
  async registerAddresses(operator: Connection): Promise<number> {
    let added = 0;
    for (const [account, { number, event, registeredTo }] of this.#claims) {
      const route = path`/api/v1/admin/solvers/${registeredTo}/addresses`;
      const { data } = await operator.call<List<IdentityAnswer>>('GET', route);
      if (data.some(({ address }) => readAddress(address) === account)) continue;
      // The chain only chooses how the address is spelled.
      const chain = ('orderId' in event && this.#destinations.get(event.orderId)) || 1;
      await operator.call('POST', route, { body: { account, chain, note } }).catch((error) => {
        if (!refusedWith(error, 403)) throw error;
        throw new Refusal(409, [
          `line ${number}: ${account} is registered to another solver than ${registeredTo}.`,
          'No event was sent. Remove that registration, or give --events-only.',
        ]);
      });
      added++;
    }
    return added;
  }

  /** Returns how many it excused. One that is too old, already excused or no miss needs no excuse. */
  async excuse(operator: Connection): Promise<number> {
    let excused = 0;
    for (const { route, body } of this.#excused.values()) {
      try {
        await operator.call('POST', `/api/v1/admin/${route}`, { body: { ...body, note }, repeatable: true });
        excused++;
      } catch (error) {
        if (!refusedWith(error, 404) && !refusedWith(error, 409)) throw error;
      }
    }
    return excused;
  }
}
