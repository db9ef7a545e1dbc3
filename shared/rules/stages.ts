/**
 * The stages of a sweep that decide anything, in the order in which the service and the backtest both run them.
 * Overdue orders are the evidence of a blackout, and what excuses a miss must be known before one is judged. Judging
 * can find witnesses too, so blackouts are applied again before any mail is sent.
 */
export const STAGES = ['overdue', 'blackouts', 'incidents', 'released', 'judgement', 'newBlackouts', 'room'] as const;
export type Stage = (typeof STAGES)[number];
