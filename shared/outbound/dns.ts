import type { LookupAddress } from 'node:dns';
import { Resolver as Channel } from 'node:dns/promises';
import { SECOND } from '../rules/time.ts';

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

const inFamily = (family: 4 | 6) => (addresses: string[]) => addresses.map((address) => ({ address, family }));

/**
 * Asks the system's name servers directly. Node's own lookup blocks one of two threads that the whole process shares,
 * so two hosts whose DNS hangs would stop every other connection. IPv4 comes first, since Lambda has no other.
 */
export const dnsResolver =
  (servers?: readonly string[]): Resolver =>
  async (hostname) => {
    if (hostname === 'localhost') return [...inFamily(4)(['127.0.0.1']), ...inFamily(6)(['::1'])];
    const channel = new Channel({ timeout: 2 * SECOND, tries: 2 });
    if (servers) channel.setServers(servers);
    const answers = await Promise.allSettled([
      channel.resolve4(hostname).then(inFamily(4)),
      channel.resolve6(hostname).then(inFamily(6)),
    ]);
    const addresses = answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
    const [first] = answers;
    if (addresses.length === 0 && first.status === 'rejected') {
      const isAbsent = ['ENOTFOUND', 'ENODATA'].includes(first.reason.code);
      throw new Error(isAbsent ? 'its host was not found in DNS' : 'DNS gave no answer for its host');
    }
    return addresses;
  };
