import { createApp } from '../http/app.ts';
import { venueEndpoints } from '../routes/venue.ts';
import { behindGateway } from './gateway.ts';
import { lambdaHandler } from './handler.ts';

/** The venue's routes alone, so that a cold start on the quote path loads as little as it can. */
export const handler = lambdaHandler((context) => behindGateway(createApp(context, venueEndpoints)));
