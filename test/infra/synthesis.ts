import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { App } from 'aws-cdk-lib';
import { inject } from 'vitest';
import { bundleFunctions } from '../../infra/bundler.ts';
import { defineStack } from '../../infra/stack.ts';

export const folder = mkdtempSync(join(inject('scratch'), 'infra-'));

export const bundles = join(folder, 'bundles');
export const metafile = await bundleFunctions(bundles);

export const SENDER = 'alerts@example.com';
export const { context: FLAGS } = JSON.parse(readFileSync(new URL('../../cdk.json', import.meta.url), 'utf8'));

export const newApp = (context = {}) => new App({ context, outdir: mkdtempSync(join(folder, 'out-')) });

/** What `cdk synth` writes for these settings, with cdk-nag and the CDK's own validation run. */
export function synthesise(settings = {}, environment = {}) {
  const app = newApp({ ...FLAGS, sender: SENDER, ...settings });
  const { artifactId } = defineStack(app, environment, bundles);
  const assembly = app.synth();
  return { template: assembly.getStackArtifact(artifactId).template, directory: assembly.directory };
}
