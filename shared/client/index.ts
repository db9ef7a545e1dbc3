export type { List } from '../contract/lists.ts';
export type { MakerAnswer, SwapAnswer } from '../contract/maker-answers.ts';
export type { OrderAnswer } from '../contract/order-answers.ts';
export type { PauseAnswer } from '../contract/pause-answers.ts';
export type { OwnIdentityAnswer as IdentityAnswer } from '../contract/registration.ts';
export type { ReliabilityAnswer, SolverSummary } from '../contract/reliability-answers.ts';
export type { DeliveryAnswer, NoticeBody, TestAnswer, WebhookAnswer } from '../contract/webhooks.ts';
export type { MakerStatus } from '../rules/makers/status.ts';
export type { Selection, SkipReason } from '../rules/selection/selection.ts';
export type { AuctionInput, Id } from './auction.ts';
export { type ErrorCode, FillwatchError } from './error.ts';
export type { EventResult, FillwatchEvent } from './events.ts';
export { Gate, type GateOptions } from './gate.ts';
export { type CallOptions, Connection, type ConnectionOptions } from './http.ts';
export type { LastLook, Reply } from './last-look.ts';
export type { Lease, LeaseOptions } from './lease.ts';
export type { MandateOutput } from './mandate-output.ts';
export {
  type MultichainOrder,
  type OpeningDetails as Opening,
  type OutputFilled,
  orderOpened,
  outputFilled,
  outputsFilled,
  type StandardOrder,
} from './open-intents.ts';
export { everyItem, type OrdersQuery, type PageQuery, type SwapsQuery } from './queries.ts';
export type { Dropped, Receipt } from './receipts.ts';
export { Reporter, type ReporterOptions } from './reporter.ts';
export { type ChainAddress as Account, SolverClient } from './solver.ts';
export { VenueClient, type VenueOptions } from './venue.ts';
