export const METRIC_NAMESPACE = 'Fillwatch';

/** Every metric and its CloudWatch unit. The deployment's name is the only dimension, so their number is fixed. */
export const METRICS = {
  EventsRecorded: 'Count',
  ConflictingFacts: 'Count',
  ApiErrors: 'Count',
  WriteConflicts: 'Count',
  PausesStarted: 'Count',
  PausesVoided: 'Count',
  Sweeps: 'Count',
  /** How long the oldest order or swap had been due when a sweep began. */
  SweepLag: 'Seconds',
  /** Work that failed and was postponed. */
  SweepFailures: 'Count',
  TimerFailures: 'Count',
  MailSent: 'Count',
  MailFailed: 'Count',
  MailUncertain: 'Count',
  /** Notices given up on after a day of retries. */
  WebhooksAbandoned: 'Count',
  /** The age of the least advanced `chain.indexed`. */
  IndexerLag: 'Seconds',
  /** The largest share of any chain's active solvers that is paused there. */
  PausedShare: 'Percent',
  /** How many chains have an announced blackout. */
  Blackouts: 'Count',
  /** Orders left unjudged because their chain's reader cannot see their fills. */
  UnreadableOrders: 'Count',
  /** Findings that most of a solver's orders are excluded. One is made every 15 minutes while that lasts. */
  MostOrdersExcluded: 'Count',
  /** Reorganisations that replaced blocks which a reader had taken as confirmed. */
  DeepReorganisations: 'Count',
  /** Deployments after which a layer of the policy no longer fits. */
  PolicyIgnored: 'Count',
  /** Stored items that were met and could not be read. */
  DamagedItems: 'Count',
} as const;

export type MetricName = keyof typeof METRICS;

export interface Metrics {
  add(name: MetricName, value?: number): void;
}
