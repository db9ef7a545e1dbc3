import type { OrderAnswer, PauseAnswer, ReliabilityAnswer, SolverSummary } from '../contract/answers.ts';
import type { List } from '../contract/lists.ts';
import type { MakerAnswer, SwapAnswer } from '../contract/maker-answers.ts';
import type { Selection } from '../rules/selection.ts';
import { SECOND } from '../rules/time.ts';
import type { AuctionInput, Id } from './auction.ts';
import { FillwatchError } from './error.ts';
import { Gate, type GateOptions } from './gate.ts';
import { Connection, type ConnectionOptions } from './http.ts';
import { type LastLook, lastLook, type Reply } from './last-look.ts';
import { keepLease, type Lease, type LeaseOptions } from './lease.ts';
import { type OrdersQuery, type PageQuery, type SwapsQuery, segment } from './queries.ts';
import { Reporter, type ReporterOptions } from './reporter.ts';

export type VenueOptions = ConnectionOptions & ReporterOptions & GateOptions;

/** All that an order server or an ingestion service does with Fillwatch. It takes a venue key or an operator key. */
export class VenueClient {
  readonly reporter: Reporter;
  readonly gate: Gate;
  readonly #connection: Connection;
  readonly #leases = new Set<Lease>();

  constructor(options: VenueOptions) {
    this.#connection = new Connection(options);
    this.reporter = new Reporter(this.#connection, options);
    this.gate = new Gate(this.#connection, options);
  }

  /** Reports a maker's stream as connected, and keeps it live until it is ended. */
  lease(options: LeaseOptions): Lease {
    const lease = keepLease(this.reporter, this.gate, options);
    this.#leases.add(lease);
    return {
      connected: lease.connected,
      end: () => {
        this.#leases.delete(lease);
        return lease.end();
      },
    };
  }

  /** Reports `swap.submitted`, and says whether the transaction may be sent. It never rejects. */
  lastLook(reply: Reply, timeoutMs = 2 * SECOND): Promise<LastLook> {
    return lastLook(this.reporter, reply, timeoutMs);
  }

  /** Stops polling, ends every lease and closes the reporter. */
  async close(timeoutMs?: number): Promise<void> {
    this.gate.stop();
    for (const lease of this.#leases) void lease.end();
    await this.reporter.close(timeoutMs);
  }

  /** Selection by the server, which is never stale. `gate.select` needs no network. */
  select(auction: AuctionInput): Promise<Selection> {
    return this.#connection.call('POST', '/api/v1/select', { body: auction, repeatable: true });
  }

  async order(orderId: Id): Promise<OrderAnswer> {
    return this.#get(`/orders/${segment(orderId)}`);
  }

  async swap(swapId: Id): Promise<SwapAnswer> {
    return this.#get(`/swaps/${segment(swapId)}`);
  }

  async maker(solverId: Id): Promise<MakerAnswer> {
    return this.#get(`/makers/${segment(solverId)}`);
  }

  solvers(query?: PageQuery): Promise<List<SolverSummary>> {
    return this.#get('/solvers', query);
  }

  async reliability(solverId: Id): Promise<ReliabilityAnswer> {
    return this.#get(`/solvers/${segment(solverId)}/reliability`);
  }

  async pauses(solverId: Id, query?: PageQuery): Promise<List<PauseAnswer>> {
    return this.#get(`/solvers/${segment(solverId)}/reliability/pauses`, query);
  }

  async orders(solverId: Id, query?: OrdersQuery): Promise<List<OrderAnswer>> {
    return this.#get(`/solvers/${segment(solverId)}/orders`, query);
  }

  async swaps(solverId: Id, query?: SwapsQuery): Promise<List<SwapAnswer>> {
    return this.#get(`/solvers/${segment(solverId)}/swaps`, query);
  }

  /** The solver that a key belongs to, if it is a solver's. */
  async verifyKey(key: string): Promise<string | undefined> {
    try {
      const request = { body: { key }, repeatable: true };
      return (await this.#connection.call<{ solverId: string }>('POST', '/api/v1/keys/verify', request)).solverId;
    } catch (error) {
      // A wrong URL is a 404 too, and must not read as a wrong key.
      if (error instanceof FillwatchError && error.status === 404 && error.message.startsWith('key:')) return undefined;
      throw error;
    }
  }

  #get<Answer>(path: string, query?: OrdersQuery | SwapsQuery): Promise<Answer> {
    return this.#connection.call('GET', `/api/v1${path}`, { query });
  }
}
