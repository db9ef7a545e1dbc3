import { setDefaultAutoSelectFamilyAttemptTimeout } from 'node:net';
import { SECOND } from './rules/time.ts';

/**
 * How long one of a host's addresses has to accept a connection before the next is tried. Node's own 250 ms is less
 * than a round trip to the other side of the world.
 */
export const ADDRESS_TIMEOUT = 5 * SECOND;

/** Applies it to the whole process, which is the only way to reach `fetch`, and so the RPC endpoints. */
export const waitForDistantHosts = (): void => setDefaultAutoSelectFamilyAttemptTimeout(ADDRESS_TIMEOUT);
