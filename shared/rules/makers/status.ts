import type { Restriction } from '../selection/restriction.ts';

export const MAKER_STATUSES = ['prod', 'offline', 'suspended'] as const;

export interface MakerStatus {
  status: (typeof MAKER_STATUSES)[number];
  quotesAccepted: boolean;
  receivesSwaps: boolean;
  inOrderbooks: boolean;
  swapHttpStatus: number;
  /** Makers' clients match on this text: it is protocol. */
  statusMessage: string | null;
  suspendedUntil: number | null;
}

const PROD: MakerStatus = {
  status: 'prod',
  quotesAccepted: true,
  receivesSwaps: true,
  inOrderbooks: true,
  swapHttpStatus: 200,
  statusMessage: null,
  suspendedUntil: null,
};

const NO_STREAM: MakerStatus = {
  ...PROD,
  status: 'offline',
  quotesAccepted: false,
  receivesSwaps: false,
  swapHttpStatus: 500,
  statusMessage: 'Rejected: swap streaming is offline. Connect your swap stream to resume quoting.',
};

const TAMPERED: MakerStatus = { ...NO_STREAM, statusMessage: 'Market maker is not available (status: offline)' };

const SUSPENDED: MakerStatus = {
  ...NO_STREAM,
  status: 'suspended',
  inOrderbooks: false,
  swapHttpStatus: 503,
  statusMessage: 'Suspended: fill rate below threshold. Quotes rejected during suspension period.',
};

/**
 * The table of maker statuses. Leases are judged at `knownAt`, the last instant at which the restriction was known to
 * be current: a heartbeat that a client could not hear of must not bench a maker.
 */
export function makerStatus(restriction: Restriction | undefined, now: number, knownAt = now): Readonly<MakerStatus> {
  if (!restriction) return NO_STREAM;
  for (const { scope, pausedUntil = 0 } of restriction.scopes) {
    if (scope === 'maker' && now < pausedUntil) return { ...SUSPENDED, suspendedUntil: pausedUntil };
  }
  const { streams } = restriction;
  if (!streams || knownAt >= streams.liveUntil) return NO_STREAM;
  return streams.tampered ? TAMPERED : PROD;
}
