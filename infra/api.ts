import { Validations } from 'aws-cdk-lib';
import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import {
  type CfnStage,
  HttpApi,
  HttpMethod,
  HttpRoute,
  HttpRouteKey,
  type HttpStage,
  LogGroupLogDestination,
} from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import type { Construct } from 'constructs';
import { SIGN_IN_PATH } from '../shared/deployment.ts';
import { defineLogGroup, type Functions } from './functions.ts';

/** Ids may hold slashes, so their routes are greedy. Everything else goes to the portal. */
const VENUE_ROUTES = [
  [HttpMethod.POST, '/api/v1/events'],
  [HttpMethod.POST, '/api/v1/select'],
  [HttpMethod.POST, '/api/v1/keys/verify'],
  [HttpMethod.GET, '/api/v1/restrictions'],
  [HttpMethod.GET, '/api/v1/orders/{proxy+}'],
  [HttpMethod.GET, '/api/v1/swaps/{proxy+}'],
  [HttpMethod.GET, '/api/v1/makers/{proxy+}'],
  [HttpMethod.GET, '/api/v1/solvers'],
  [HttpMethod.GET, '/api/v1/solvers/{proxy+}'],
] as const;

const ADMIN_ROUTE = HttpRouteKey.with('/api/v1/admin/{proxy+}', HttpMethod.ANY);
const SIGN_IN_ROUTE = HttpRouteKey.with(SIGN_IN_PATH, HttpMethod.POST);

// Requests a second. The portal has a small allowance of its own, so that its visitors cannot use up the venue's. So has
// the operator's API, whose emergency switch is needed just when every solver comes to look.
const VENUE_THROTTLE = { rateLimit: 500, burstLimit: 1000 };
const PORTAL_THROTTLE = { ThrottlingRateLimit: 50, ThrottlingBurstLimit: 100 };
// Anyone can post a sign-in, and each takes 1.5 s. At this rate they hold at most four of the ten instances that all
// functions of a new account share. Such an account cannot reserve instances for the venue.
const SIGN_IN_THROTTLE = { ThrottlingRateLimit: 1, ThrottlingBurstLimit: 2 };

/** The route and not the path, which can hold a sign-in token. */
const ACCESS_LOG = {
  requestId: '$context.requestId',
  time: '$context.requestTime',
  ip: '$context.identity.sourceIp',
  route: '$context.routeKey',
  status: '$context.status',
  latencyMs: '$context.responseLatency',
  error: '$context.integrationErrorMessage',
};

/** Routes are resources apart from the API, so the functions can be told its URL without a circular dependency. */
export function defineApi(
  scope: Construct,
  name: string,
  { venue, portal }: Functions,
): { api: HttpApi; stage: HttpStage } {
  const api = new HttpApi(scope, 'Api', { apiName: name, createDefaultStage: false });
  const integration = new HttpLambdaIntegration('Venue', venue);
  for (const [method, path] of VENUE_ROUTES) api.addRoutes({ path, methods: [method], integration });
  const toPortal = { httpApi: api, integration: new HttpLambdaIntegration('Portal', portal) };
  const rest = new HttpRoute(api, 'Rest', { ...toPortal, routeKey: HttpRouteKey.DEFAULT });
  const admin = new HttpRoute(api, 'Admin', { ...toPortal, routeKey: ADMIN_ROUTE });
  const signIn = new HttpRoute(api, 'SignIn', { ...toPortal, routeKey: SIGN_IN_ROUTE });

  const stage = api.addStage('Stage', {
    stageName: '$default',
    autoDeploy: true,
    throttle: VENUE_THROTTLE,
    accessLogSettings: {
      destination: new LogGroupLogDestination(defineLogGroup(scope, 'AccessLogs')),
      format: AccessLogFormat.custom(JSON.stringify(ACCESS_LOG)),
    },
  });
  (stage.node.defaultChild as CfnStage).routeSettings = {
    [HttpRouteKey.DEFAULT.key]: PORTAL_THROTTLE,
    [ADMIN_ROUTE.key]: PORTAL_THROTTLE,
    [SIGN_IN_ROUTE.key]: SIGN_IN_THROTTLE,
  };
  // API Gateway refuses settings for a route that does not exist yet.
  stage.node.addDependency(rest, admin, signIn);

  Validations.of(api).acknowledge({
    id: 'AwsSolutions-APIG4',
    reason: 'The functions check API keys and console sessions themselves, against hashes in the table.',
  });
  return { api, stage };
}
