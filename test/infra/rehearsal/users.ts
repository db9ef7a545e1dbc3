import pLimit from 'p-limit';
import { expect, vi } from 'vitest';
import { firstKey } from '../../../cli/commands/first-key.ts';
import { shell } from '../../cli/command.ts';
import { serveAws } from '../../shared/aws/stand-ins.ts';
import { ARBITRUM, eventsOf, MINUTE, randomHex } from '../../support/events.ts';
import { dynamodb } from '../../support/tables.ts';
import { deploy, localAws } from './cloud.ts';

/** Runs the first-key command with credentials for DynamoDB Local, and gives what it printed on stdout. */
export async function runFirstKey(options, environment = {}) {
  for (const [name, value] of Object.entries({ ...localAws(dynamodb), AWS_PROFILE: undefined, ...environment }))
    vi.stubEnv(name, value);
  const [out, err] = ['log', 'error'].map((stream) => vi.spyOn(console, stream).mockReturnValue());
  try {
    await firstKey(options);
    return out.mock.calls.join('\n');
  } finally {
    for (const spy of [out, err]) spy.mockRestore();
    vi.unstubAllEnvs();
  }
}

/** Runs the real `fillwatch check --email` through the gateway. Four minutes pass before its first look at the probe. */
export async function runCheck(cloud, key, email) {
  const inTurn = pLimit(1);
  const { endpoint } = await serveAws(({ method, url, headers, body }) =>
    inTurn(async () => {
      if (url.includes('/probes/')) for (const minutes of [1, 3]) await cloud.wait(minutes * MINUTE);
      const answer = await cloud.request(method, url, { headers, body: body || undefined });
      return { status: answer.statusCode, headers: answer.headers, body: answer.text };
    }),
  );
  const { code, stdout } = await shell({ FILLWATCH_URL: endpoint, OPERATOR_API_KEY: key }).run(
    'check',
    '--email',
    email,
  );
  return { code, stdout, failed: stdout.split('\n').filter((line) => line.startsWith('failed')) };
}

/** A deployment with its operator and its venue, set up as the deployment guide says. */
export async function goLive(stack) {
  const cloud = await deploy(stack);
  const keys = { operator: await runFirstKey({ table: cloud.outputs.TableName }) };

  const caller = (key, prefix, servedBy) => async (method, path, json) => {
    const headers = { 'x-api-key': key, 'content-type': 'application/json' };
    const answer = await cloud.request(method, prefix + path, { headers, body: JSON.stringify(json) });
    const cause = cloud.logs.findLast(({ level }) => level === 'ERROR')?.error?.message;
    expect(answer.statusCode, `${method} ${path}: ${answer.text} ${cause}`).toBeLessThan(300);
    expect(answer.servedBy, `${method} ${path} is routed to the ${answer.servedBy}`).toBe(servedBy);
    return answer.text ? JSON.parse(answer.text) : null;
  };
  const admin = caller(keys.operator, '/api/v1/admin', 'portal');
  keys.venue = (await admin('POST', '/keys', { role: 'venue' })).key;
  const venue = caller(keys.venue, '/api/v1', 'venue');

  return {
    ...cloud,
    keys,
    admin,
    venue,
    report: async (...events) => (await venue('POST', '/events', { events: events.flat() })).results,

    async solver(id) {
      const [address, email] = [randomHex(20), `${id}@example.com`];
      await admin('PUT', `/solvers/${id}`, { email, emailConfirmed: true });
      await admin('POST', `/solvers/${id}/addresses`, { account: address, chain: 1 });
      const { key, id: keyId } = await admin('POST', '/keys', { role: 'solver', solverId: id });
      const call = caller(key, '/api/v1/solver', 'portal');
      return {
        ...eventsOf(id, address, cloud.now),
        id,
        address,
        email,
        keyId,
        call,
        chain: async () => (await call('GET', '/reliability')).chains.find(({ chain }) => chain === ARBITRUM),
        pause: (seconds) => admin('POST', `/solvers/${id}/pauses`, { chain: ARBITRUM, seconds, note: 'A rehearsal' }),
        async skipped() {
          const quotes = [{ quoteId: 'q', solverId: id, amount: 1 }];
          return (await venue('POST', '/select', { destinationChains: [ARBITRUM], quotes })).skipped[0]?.reason ?? null;
        },
      };
    },

    /** SES reports on a sent email. `fields` are those of its `bounce` or `complaint`. */
    feedback(email, type, fields) {
      const eventType = type[0].toUpperCase() + type.slice(1);
      const message = { eventType, [type]: fields, mail: { source: email.from, destination: [email.to] } };
      return cloud.publish(email, type, JSON.stringify(message));
    },
  };
}
