import { expect, onTestFinished, test, vi } from 'vitest';
import { EmfMetrics } from '../../../shared/aws/emf-metrics.ts';

function linesOf(use) {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  use(new EmfMetrics('Staging'));
  return write.mock.calls.map(([line]) => JSON.parse(line));
}

test('counts add up, a gauge keeps its latest reading, and all go in one line with one dimension', () => {
  const lines = linesOf((metrics) => {
    for (let i = 0; i < 250; i++) metrics.add('EventsRecorded');
    metrics.add('IndexerLag', 30);
    metrics.add('IndexerLag', 0);
    metrics.flush();
  });
  const Metrics = [
    { Name: 'EventsRecorded', Unit: 'Count' },
    { Name: 'IndexerLag', Unit: 'Seconds' },
  ];
  const CloudWatchMetrics = [{ Namespace: 'Fillwatch', Dimensions: [['service']], Metrics }];
  expect(lines).toEqual([
    {
      _aws: { Timestamp: expect.any(Number), CloudWatchMetrics },
      service: 'Staging',
      EventsRecorded: 250,
      IndexerLag: 0,
    },
  ]);
});

test('each invocation starts from nothing, and one with no metrics writes no line', () => {
  const lines = linesOf((metrics) => {
    for (const count of [2, 0, 1]) {
      for (let i = 0; i < count; i++) metrics.add('MailSent');
      metrics.flush();
    }
  });
  expect(lines.map(({ service, MailSent }) => [service, MailSent])).toEqual([
    ['Staging', 2],
    ['Staging', 1],
  ]);
});

test('an uncertain email is written at once, in case the invocation never ends', () => {
  expect(linesOf((metrics) => metrics.add('MailUncertain'))).toMatchObject([{ MailUncertain: 1 }]);
});
