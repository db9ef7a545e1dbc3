import type { List } from '../contract/lists.ts';
import type { MakerAnswer, SwapAnswer } from '../contract/maker-answers.ts';
import type { OrderAnswer } from '../contract/order-answers.ts';
import type { PauseAnswer } from '../contract/pause-answers.ts';
import type { ReliabilityAnswer, SolverSummary } from '../contract/reliability-answers.ts';
import type { Selection } from '../rules/selection/selection.ts';
import { SECOND } from '../rules/time.ts';
import type { AuctionInput, Id } from './auction.ts';
import { Gate, type GateOptions } from './gate.ts';
import { Connection, type ConnectionOptions } from './http.ts';
import { KeyVerifier } from './keys.ts';
import { type LastLook, lastLook, type Reply } from './last-look.ts';
import { keepLease, type Lease, type LeaseOptions } from './lease.ts';
import { OwnMakers } from './own-makers.ts';
import { OwnSwaps } from './own-swaps.ts';
import { type OrdersQuery, type PageQuery, pathPart, type SwapsQuery } from './queries.ts';
import { Reporter, type ReporterOptions } from './reporter.ts';

export type VenueOptions = ConnectionOptions & ReporterOptions & GateOptions;

/** All that an order server or an ingestion service does with Fillwatch. It takes a venue key or an operator key. */
export class VenueClient {
  readonly reporter: Reporter;
  readonly gate: Gate;
  readonly #connection: Connection;
  readonly #swaps: OwnSwaps;
  readonly #keys: KeyVerifier;
  readonly #makers = new OwnMakers();
  readonly #leases = new Set<Lease>();

  constructor(options: VenueOptions) {
    this.#connection = new Connection(options);
    this.gate = new Gate(this.#connection, options, this.#makers);
    this.#swaps = new OwnSwaps(this.gate, this.#makers);
    this.reporter = new Reporter(this.#connection, options, (encoded, receipt) => this.#swaps.note(encoded, receipt));
    this.#keys = new KeyVerifier(this.#connection, () => this.gate.now());
  }

  /** Reports a maker's stream as connected, and keeps it live until it is ended. The maker's offers then name it. */
  lease(options: LeaseOptions): Lease {
    const lease = keepLease(this.reporter, this.gate, this.#makers, options);
    this.#leases.add(lease);
    return {
      connected: lease.connected,
      end: () => {
        this.#leases.delete(lease);
        return lease.end();
      },
    };
  }

  /**
   * Reports `swap.submitted`, and says whether the transaction may be sent. It never rejects. For an offer that this
   * client reported it needs no network, and does not wait for the report.
   */
  lastLook(reply: Reply, timeoutMs = 2 * SECOND): Promise<LastLook> {
    return lastLook(this, this.#swaps, reply, timeoutMs);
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
    return this.#get(`/orders/${pathPart(orderId)}`);
  }

  async swap(swapId: Id): Promise<SwapAnswer> {
    return this.#get(`/swaps/${pathPart(swapId)}`);
  }

  async maker(solverId: Id): Promise<MakerAnswer> {
    return this.#get(`/makers/${pathPart(solverId)}`);
  }

  solvers(query?: PageQuery): Promise<List<SolverSummary>> {
    return this.#get('/solvers', query);
  }

  async reliability(solverId: Id): Promise<ReliabilityAnswer> {
    return this.#get(`/solvers/${pathPart(solverId)}/reliability`);
  }

  async pauses(solverId: Id, query?: PageQuery): Promise<List<PauseAnswer>> {
    return this.#get(`/solvers/${pathPart(solverId)}/reliability/pauses`, query);
  }

  async orders(solverId: Id, query?: OrdersQuery): Promise<List<OrderAnswer>> {
    return this.#get(`/solvers/${pathPart(solverId)}/orders`, query);
  }

  async swaps(solverId: Id, query?: SwapsQuery): Promise<List<SwapAnswer>> {
    return this.#get(`/solvers/${pathPart(solverId)}/swaps`, query);
  }

  /** The solver that a key belongs to, if it is a solver's. While Fillwatch is unreachable, its word holds for a day. */
  verifyKey(key: string): Promise<string | undefined> {
    return this.#keys.verify(key);
  }

  #get<Answer>(path: string, query?: OrdersQuery | SwapsQuery): Promise<Answer> {
    return this.#connection.call('GET', `/api/v1${path}`, { query });
  }
}
