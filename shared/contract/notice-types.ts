import * as z from 'zod';

export const noticeType = z.enum([
  // To a solver and to the venue.
  'paused',
  'suspended',
  'voided',
  'test',
  // To a solver.
  'trial_started',
  'trial_passed',
  'restored',
  'warning',
  'gives_way',
  // To the venue.
  'blackout_started',
  'blackout_ended',
  'chain_behind',
  'chain_caught_up',
  'signed_up',
  'policy_changed',
]);
