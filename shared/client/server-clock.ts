import { SECOND } from '../rules/time.ts';

/**
 * Fillwatch's time, as well as this machine can tell. Pauses and leases end by the server's clock, so a machine whose
 * own is wrong follows the `Date` header. A clock that the caller injects is believed as it is.
 */
export class ServerClock {
  readonly #injected: (() => number) | undefined;
  #offset = 0;

  constructor(injected?: () => number) {
    this.#injected = injected;
  }

  now(): number {
    return this.#injected ? this.#injected() : Date.now() + this.#offset;
  }

  /** Takes the `Date` of an answer that has just arrived. */
  observe(date: string | null, roundTripMs: number): void {
    // The header is cut to whole seconds, and was written at some point of the round trip.
    const least = Date.parse(date ?? '') - Date.now();
    const most = least + SECOND + roundTripMs;
    // Servers cache the header for up to a second. A right clock must never be moved by that.
    const fits = (offset: number) => offset >= least - SECOND && offset <= most + SECOND;
    if (Number.isNaN(least) || fits(this.#offset)) return;
    this.#offset = fits(0) ? 0 : Math.round((least + most) / 2);
  }
}
