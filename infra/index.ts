export type { PolicyLayer, PolicyOverride } from '../shared/rules/policy.ts';
export { Fillwatch } from './fillwatch.ts';
export type { FillwatchProps } from './settings.ts';
