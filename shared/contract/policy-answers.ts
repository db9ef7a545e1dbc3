import * as z from 'zod';
import { instant, text } from './answer-fields.ts';
import { policy, policyLayer } from './policy.ts';

const settingAnswer = z.object({
  name: z.string(),
  title: z.string(),
  meaning: z.string(),
  range: z.string().describe('the values that it may have, in words'),
  value: z.union([z.number(), z.boolean(), z.string()]).nullable(),
  layer: z.enum(['default', 'deployment', 'operator']),
  chain: text.describe("the chain whose entry in that layer's `chains` sets it"),
});
export type SettingAnswer = z.infer<typeof settingAnswer>;

export const policyAnswer = z.object({
  policy: policyLayer.describe("the operator's layer"),
  effective: policy.describe('what applies to a solver without limits of its own'),
  settings: z
    .array(settingAnswer)
    .describe('where each value comes from: the general ones, then those of single chains'),
  ignored: z.array(z.string()).describe('the layers that a deployment has made impossible, and why'),
  damaged: z
    .array(z.string())
    .optional()
    .describe("the stored item with the operator's layer, while it cannot be read and `policy` is empty"),
});
export type PolicyAnswer = z.infer<typeof policyAnswer>;

const changes = z.array(z.string()).describe('the settings that differ, in words');

const warnings = z.array(z.string()).describe('what looks like a slip, and is not refused');

export const previewAnswer = z.object({ changes, warnings });
export type PreviewAnswer = z.infer<typeof previewAnswer>;

export const changedPolicyAnswer = policyAnswer.extend(previewAnswer.shape);

export const policyChangeAnswer = z.object({
  id: z.string(),
  at: instant,
  by: z.string().describe("the key's name, or else its id"),
  note: text,
  changes,
  before: policyLayer.describe('the layer that it replaced; set it again to put it back'),
});
export type PolicyChangeAnswer = z.infer<typeof policyChangeAnswer>;
