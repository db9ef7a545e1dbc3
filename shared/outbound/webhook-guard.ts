import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { Resolver } from './dns.ts';

/** Who a webhook may reach: public addresses over HTTPS and, from the local server alone, loopback. */
export class WebhookGuard {
  readonly #resolve: Resolver;
  readonly #allowLoopback: boolean;

  constructor(resolve: Resolver, allowLoopback: boolean) {
    this.#resolve = resolve;
    this.#allowLoopback = allowLoopback;
  }

  /** Node connects to an address in a URL without a lookup, so those are judged here. */
  objectionTo(text: string): string | undefined {
    const { protocol, hostname, username, password } = new URL(text);
    const host = hostname.replace(/^\[|\]$/g, '');
    const literal = host === 'localhost' ? '127.0.0.1' : isIP(host) ? host : undefined;
    const isLocal = this.#allowLoopback && literal !== undefined && isLoopback(literal);
    if (protocol !== 'https:' && !isLocal) return 'must start with https://';
    if (username || password) return 'must not hold a user name or password; check the signature instead';
    return literal === undefined || this.#permits(literal) ? undefined : 'must be a public address';
  }

  /** The socket's own lookup. The addresses judged are the ones connected to, so DNS cannot change in between. */
  readonly lookup: LookupFunction = (hostname, options, callback) => {
    this.#resolve(hostname).then(
      (addresses) => {
        const [first] = addresses;
        if (!first || !addresses.every(({ address }) => this.#permits(address))) {
          callback(new Error('its host does not resolve to public addresses only'), []);
        } else if (options.all) callback(null, addresses);
        else callback(null, first.address, first.family);
      },
      (error) => callback(error, []),
    );
  };

  #permits(address: string): boolean {
    return isPublic(address) || (this.#allowLoopback && isLoopback(address));
  }
}

const isLoopback = (address: string) => ipaddr.process(address).range() === 'loopback';

function isPublic(address: string): boolean {
  const ip = ipaddr.process(address);
  // ipaddr.js calls every range that it has no name for unicast, but only 2000::/3 is routed.
  return ip.range() === 'unicast' && (ip instanceof ipaddr.IPv4 || ip.match(ipaddr.IPv6.parseCIDR('2000::/3')));
}
