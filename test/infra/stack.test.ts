import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CfnResource } from 'aws-cdk-lib';
import { Queue } from 'aws-cdk-lib/aws-sqs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { defineStack } from '../../infra/stack.ts';
import { createResources, nameOf } from './rehearsal/resources.ts';
import { bundles, FLAGS, folder, newApp, SENDER, synthesise } from './synthesis.ts';

function fileWith(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

function variablesOf(settings, environment) {
  const { ofType, outputs } = createResources(synthesise(settings, environment).template);
  return { outputs, ...ofType('Lambda::Function').find((lambda) => nameOf(lambda) === 'sweep').Environment.Variables };
}

test('the policy is what differs from the defaults: the file, then the CIRCUIT_BREAKER_* variables', () => {
  const policy = fileWith(
    'saved.json',
    '\uFEFF{"trials": {"slots": 5},\r\n"breaker": {"minSwaps": 3, "windowSeconds": 60}}\r\n',
  );
  const { FILLWATCH_POLICY } = variablesOf(
    { policy },
    { CIRCUIT_BREAKER_ENABLED: 'TRUE', CIRCUIT_BREAKER_MIN_SWAPS: '7' },
  );
  expect(JSON.parse(FILLWATCH_POLICY)).toEqual({
    orders: {},
    pauses: {},
    email: {},
    trials: { slots: 5 },
    breaker: { enabled: true, minSwaps: 7, windowSeconds: 60 },
  });
});

test("chains reach the functions, as many as fit in a function's variables", () => {
  const entry = { pauses: { missPercent: 5 } };
  const fileOf = (chains) => fileWith('chains.json', JSON.stringify({ chains }));
  const { FILLWATCH_POLICY } = variablesOf({ policy: fileOf({ 8453: entry }) });
  expect(JSON.parse(FILLWATCH_POLICY).chains).toEqual({ 'eip155:8453': entry });
  const many = Object.fromEntries(Array.from({ length: 60 }, (_, i) => [i + 1, entry]));
  expect(() => synthesise({ policy: fileOf(many) })).toThrow("Move some chains to the operator's policy");
});

test("settings are read as people type them, and the CDK's own context is left alone", () => {
  const settings = { sender: ' alerts@Bücher.example ', publicUrl: 'https://Watch.example.com/', alarmEmail: '' };
  expect(variablesOf({ ...settings, 'acknowledged-issue-numbers': [1] })).toMatchObject({
    FILLWATCH_SENDER: 'alerts@xn--bcher-kva.example',
    FILLWATCH_URL: 'https://watch.example.com',
    outputs: { Url: 'https://watch.example.com' },
  });
});

test.each([
  [{ sender: undefined }, 'sender: is required'],
  [{ sender: 'Fillwatch <alerts@example.com>' }, 'sender: must be an email address'],
  [{ alarmEmail: 'on-call' }, 'alarmEmail: must be an email address'],
  [{ supportUrl: 'javascript:alert(1)' }, 'supportUrl: must be an https:// or mailto: link'],
  [{ supportUrl: 'https://example.com/'.padEnd(501, 'p') }, 'supportUrl: must be at most 500 bytes'],
  [{ publicUrl: 'watch.example.com' }, 'publicUrl: must be an https:// origin'],
  [{ publicUrl: 'http://watch.example.com' }, 'publicUrl: must be an https:// origin'],
  [{ publicUrl: 'https://example.com/fillwatch' }, 'publicUrl: must be an https:// origin with no path'],
  [{ memoryMb: '1 GB' }, 'memoryMb: must be a whole number from 512'],
  [{ stackName: 'fill_watch' }, 'stackName: must be'],
  [{ table: 'arn:aws:dynamodb:eu-west-1:111122223333:table/restored' }, "table: must be a DynamoDB table's name"],
  [{ 'support-url': 'https://example.com' }, /support-url.*: is unknown[\s\S]*supportUrl/],
  [{ policy: join(folder, 'absent.json') }, /policy: .*absent.json cannot be read/],
  [{ policy: fileWith('misspelt.json', '{"pauses": {"missPrecent": 5}}') }, 'policy.pauses.missPrecent: is unknown'],
])('%o is refused by name', (settings, message) => {
  expect(() => synthesise(settings)).toThrow(message);
});

test('the app ends with a message and no stack trace', () => {
  const env = {
    CDK_CONTEXT_JSON: JSON.stringify({ sender: SENDER }),
    CIRCUIT_BREAKER_ENABLED: 'maybe',
    CDK_OUTDIR: folder,
  };
  const { status, stderr } = spawnSync(process.execPath, ['--import', 'tsx', 'infra/app.ts'], {
    env,
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([1, 'CIRCUIT_BREAKER_ENABLED: must be true or false, or 1 or 0\n']);
});

test.each([
  ['cdk-nag', (stack) => new Queue(stack, 'Open'), 'AwsSolutions-SQS4'],
  [
    "the CDK's template validation",
    (stack) => new CfnResource(stack, 'Odd', { type: 'AWS::Logs::LogGroup', properties: { RetentionInDay: 1 } }),
    'RetentionInDay',
  ],
])('%s is on, and would stop a synthesis', (_, spoil, finding) => {
  const printed = vi.spyOn(console, 'error').mockReturnValue();
  onTestFinished(() => printed.mockRestore());
  const app = newApp({ ...FLAGS, sender: SENDER });
  spoil(defineStack(app, {}, bundles));
  expect(() => app.synth()).toThrow(finding);
});
