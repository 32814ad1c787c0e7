import { SEARCH_ATTRIBUTES, WORKFLOWS } from '@refit/model';
import { sharedQueue, type Temporal } from '@refit/runtime';
import type { MetricMeter } from '@temporalio/common';
import { Runtime, type TelemetryOptions } from '@temporalio/worker';
import getPort from 'get-port';
import { LOOPBACK } from './listen';

const COUNT_LIMIT_MS = 2000;

const COUNTERS = {
  refit_webhooks: 'Webhook deliveries, by HTTP status',
  refit_looks: 'Signals that told an upgrade to look at its forge',
  refit_activities: 'Attempts at activities, by name and result',
};

let kept: MetricMeter | undefined;

/** Asked again after the worker has stopped, Temporal would start a runtime that nothing ends. */
function meter(): MetricMeter {
  return (kept ??= Runtime.instance().metricMeter);
}

export function count(name: keyof typeof COUNTERS, labels: Record<string, string> = {}): void {
  meter().createCounter(name, undefined, COUNTERS[name]).add(1, labels);
}

function gauge(name: string, help: string, value: number, labels = {}): void {
  meter().createGauge(name, 'int', undefined, help).set(value, labels);
}

async function gaugeUpgrades({ client }: Temporal, state: string): Promise<void> {
  const query = [
    `WorkflowType = '${WORKFLOWS.upgrade}'`,
    "ExecutionStatus = 'Running'",
    `TaskQueue = ${JSON.stringify(sharedQueue())}`,
    `${SEARCH_ATTRIBUTES.state} = '${state}'`,
  ].join(' AND ');
  const open = await client.withDeadline(Date.now() + COUNT_LIMIT_MS, () =>
    client.workflow.count(query),
  );
  gauge('refit_upgrades', "Open upgrades on this worker's task queue", open.count, { state });
}

export interface Exporter {
  options: TelemetryOptions['metrics'];
  /** Prometheus's text format. */
  scrape(): Promise<string>;
}

/** Temporal's exporter holds Refit's metrics too. It insists on a port, so it gets a private one. */
export async function prepareExporter(temporal: Temporal): Promise<Exporter> {
  const bindAddress = `${LOOPBACK}:${await getPort({ host: LOOPBACK })}`;
  return {
    options: {
      prometheus: {
        bindAddress,
        countersTotalSuffix: true,
        unitSuffix: true,
        useSecondsForDurations: true,
      },
    },
    async scrape() {
      gauge('refit_resident_memory_bytes', "The worker's memory", process.memoryUsage.rss());
      // While Temporal is away, the other metrics matter all the more.
      await Promise.allSettled(['running', 'paused'].map((each) => gaugeUpgrades(temporal, each)));
      return (await fetch(`http://${bindAddress}/metrics`)).text();
    },
  };
}
