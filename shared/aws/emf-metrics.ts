import { Metrics as Emitter } from '@aws-lambda-powertools/metrics';
import { METRIC_NAMESPACE, METRICS, type MetricName, type Metrics } from '../metrics.ts';

/** Metrics in CloudWatch's embedded format: one log line an invocation, however many events it recorded. */
export class EmfMetrics implements Metrics {
  readonly #values = new Map<MetricName, number>();
  readonly #emitter: Emitter;

  constructor(deployment: string) {
    this.#emitter = new Emitter({ namespace: METRIC_NAMESPACE, serviceName: deployment });
  }

  /** Counts add up. Of a gauge, the latest reading stands. */
  add(name: MetricName, value = 1): void {
    const before = METRICS[name] === 'Count' ? (this.#values.get(name) ?? 0) : 0;
    this.#values.set(name, before + value);
    // The caller next deletes its claim on the email. Unless this is written first, a crash would lose the alarm too.
    if (name === 'MailUncertain') this.flush();
  }

  flush(): void {
    if (this.#values.size === 0) return;
    for (const [name, value] of this.#values) this.#emitter.addMetric(name, METRICS[name], value);
    this.#values.clear();
    this.#emitter.publishStoredMetrics();
  }
}
