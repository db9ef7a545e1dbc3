import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Recent } from '../recent.ts';
import { DAY, SECOND } from '../rules/time.ts';
import { FillwatchError } from './error.ts';
import type { Connection } from './http.ts';

/** How long after its last verification a key is accepted without Fillwatch. */
const GRACE = DAY;
/** How long a maker whose key is known is kept waiting for Fillwatch. */
const LONGEST_WAIT = 2 * SECOND;
/** An answer that comes too late for its maker still counts for the next time, so a slow Fillwatch can revoke a key. */
const LISTENED_FOR = 15 * SECOND;
const KEYS_KEPT = 10_000;

/** The venue's own key is refused. Any other failure counts as an outage, since this URL has verified keys before. */
const refusesTheVenue = ({ code }: FillwatchError) => code === 'unauthorized' || code === 'forbidden';

/** Verifies solvers' keys. Fillwatch is asked every time: what it said before counts only when it cannot be reached. */
export class KeyVerifier {
  readonly #connection: Connection;
  readonly #now: () => number;
  /** By hash, so that a heap dump holds no key. */
  readonly #verified = new Recent<{ solverId: string; at: number }>(KEYS_KEPT);

  constructor(connection: Connection, now: () => number) {
    this.#connection = connection;
    this.#now = now;
  }

  async verify(key: string): Promise<string | undefined> {
    const hash = createHash('sha256').update(String(key).trim()).digest('base64');
    const last = this.#verified.get(hash);
    const known = last && this.#now() - last.at < GRACE ? last.solverId : undefined;
    const asked = this.#ask(key, known ? AbortSignal.timeout(LISTENED_FOR) : undefined).then((solverId) => {
      if (solverId === undefined) this.#verified.delete(hash);
      else this.#verified.set(hash, { solverId, at: this.#now() });
      return solverId;
    });
    if (!known) return asked;
    const answered = asked.catch((error) => (refusesTheVenue(error) ? Promise.reject(error) : known));
    return Promise.race([answered, sleep(LONGEST_WAIT, known, { ref: false })]);
  }

  async #ask(key: string, signal: AbortSignal | undefined): Promise<string | undefined> {
    try {
      const request = { body: { key }, repeatable: true, signal };
      const answer = await this.#connection.call<{ solverId?: unknown } | null>('POST', '/api/v1/keys/verify', request);
      if (typeof answer?.solverId === 'string') return answer.solverId;
      throw new FillwatchError(`${this.#connection.url} did not say whose key it is`, { transient: true });
    } catch (error) {
      // A wrong URL is a 404 too, and must not read as a wrong key.
      if (error instanceof FillwatchError && error.code === 'unknown_key') return undefined;
      throw error;
    }
  }
}
