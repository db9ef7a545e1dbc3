import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { App, Stack } from 'aws-cdk-lib';
import { Fillwatch } from 'fillwatch/cdk';

// Someone else's CDK app, with none of this repository's context.
const app = new App({ outdir: 'cdk.out' });
new Fillwatch(new Stack(app, 'Venue'), 'Fillwatch', {
  sender: 'alerts@example.com',
  policy: { breaker: { enabled: true } },
});

const resources: { Type: string; Properties: { Code: { S3Key: string } } }[] = Object.values(
  app.synth().getStackByName('Venue').template.Resources,
);
const functions = resources.filter(({ Type }) => Type === 'AWS::Lambda::Function');
assert.notEqual(functions.length, 0);
for (const { Properties } of functions) {
  const bundle = join('cdk.out', `asset.${Properties.Code.S3Key.replace('.zip', '')}`, 'index.mjs');
  assert.ok(existsSync(bundle), `${bundle} is missing`);
}
console.log(`Synthesised ${functions.length} functions, each with its bundle`);
