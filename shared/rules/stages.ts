/**
 * The stages of a sweep that decide anything, in the order in which the service and the backtest both run them.
 * Overdue orders are the evidence of a blackout, and what excuses a miss must be known before one is judged.
 */
export const STAGES = ['overdue', 'blackouts', 'incidents', 'indexer', 'judgement', 'room'] as const;
export type Stage = (typeof STAGES)[number];
