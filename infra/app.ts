import { App } from 'aws-cdk-lib';
import { Refusal } from '../shared/errors.ts';
import { defineStack } from './stack.ts';

const app = new App({ autoSynth: false });
try {
  defineStack(app, process.env);
  app.synth();
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
