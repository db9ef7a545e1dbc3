import { type Context as Exchange, Hono } from 'hono';
import { csrf } from 'hono/csrf';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { Refusal } from '../../shared/errors.ts';
import { CorruptItem } from '../../shared/store/kind.ts';
import type { PortalContext } from '../../shared/usecases/context.ts';
import { type App, type AppEnv, disclose } from '../http/app.ts';
import { limitBody } from '../http/body-limit.ts';
import type { Area } from './area.ts';
import { inspectionArea, operatorArea } from './operator-areas.ts';
import { publicArea, solverArea } from './solver-areas.ts';
import { ASSETS } from './ui/assets.ts';
import { damageScreen } from './ui/damage.tsx';
import { failureScreen } from './ui/failure.tsx';
import type { Rejection } from './ui/form.tsx';
import { type Frame, renderPage } from './ui/layout.tsx';
import { leaveResult, takeResult } from './visit/cookies.ts';
import { CONSOLE, INBOX, OPERATOR } from './visit/paths.ts';
import { type OperatorVisit, pathOf, type Route, type Screen, type Values, type Visit } from './visit/route.ts';

export interface ConsoleOptions {
  /** Where mail is not sent, this page shows it to the operator. */
  inbox?: Route<OperatorVisit>['page'];
}

// The console loads nothing but its own assets.
const guardingHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    formAction: ["'self'"],
    baseUri: ["'none'"],
    frameAncestors: ["'none'"],
  },
  // Under no-referrer a browser posts with `Origin: null`, which the CSRF check refuses.
  referrerPolicy: 'same-origin',
  xFrameOptions: 'DENY',
  // The console may be on a domain whose subdomains are not the deployment's to decide for.
  strictTransportSecurity: 'max-age=31536000',
});

export function createConsole(context: PortalContext, { inbox }: ConsoleOptions = {}): App {
  const app: App = new Hono({ strict: false });
  const visitOf = (exchange: Exchange<AppEnv>): Visit => ({
    context,
    exchange,
    now: context.clock.now(),
    query: valuesOf(new URL(exchange.req.url).search),
    form: {},
    isConfirmed: false,
    hasInbox: inbox !== undefined,
  });

  function mount<V extends Visit>(area: Area<V>, routes = area.routes): void {
    for (const route of routes) {
      app.get(area.prefix + route.path, (exchange) => serve(area, route, visitOf(exchange)));
      if (!route.actions) continue;
      app.post(area.prefix + route.path, limitBody, async (exchange) => {
        const { do: action = '', as: shownTo, confirmed, ...form } = await formOf(exchange);
        const visit = { ...visitOf(exchange), form, action, isConfirmed: confirmed === 'yes' };
        return serve(area, route, visit, { action, shownTo, isCancelled: confirmed === 'no' });
      });
    }
  }

  app.use(`${CONSOLE}/*`, guardingHeaders, csrf({ origin: (origin) => origin === new URL(context.site.url).origin }));
  for (const { path, type, text } of Object.values(ASSETS)) {
    const headers = { 'content-type': type, 'cache-control': 'public, max-age=31536000, immutable' };
    app.get(path, (exchange) => exchange.body(text, 200, headers));
  }
  mount(publicArea);
  mount(solverArea);
  mount(operatorArea);
  mount(inspectionArea);
  if (inbox) mount(operatorArea, [{ path: INBOX.slice(OPERATOR.length), page: inbox }]);
  app.all(`${CONSOLE}/*`, () => {
    throw new Refusal(404, 'There is no such page.');
  });
  app.onError((error, exchange) => {
    const isForged = error instanceof HTTPException && error.status === 403;
    return fail(visitOf(exchange), isForged ? new Refusal(403, 'This form was not sent from the console.') : error);
  });
  return app;
}

function valuesOf(encoded: string): Values {
  return Object.fromEntries([...new URLSearchParams(encoded)].filter(([, value]) => value !== ''));
}

/** Pasted values often come with spaces around them. */
const trimmed = (values: Values): Values =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value?.trim() || undefined]));

/** The CSRF check looks only at the content types that a form can send, so no other is read. */
async function formOf({ req }: Exchange<AppEnv>): Promise<Values> {
  if (!req.header('content-type')?.startsWith('application/x-www-form-urlencoded')) {
    throw new Refusal(400, 'The console takes only its own forms.');
  }
  return trimmed(valuesOf(await req.text()));
}

interface Post {
  action: string;
  /** The solver whose page the form was on. */
  shownTo: string | undefined;
  /** The visitor has been asked about the action, and said no. */
  isCancelled: boolean;
}

async function serve<V extends Visit>(area: Area<V>, route: Route<V>, request: Visit, post?: Post) {
  const visit = await area.admit(request);
  if (visit instanceof Response) return post ? turnAway(request, post, visit) : visit;
  const frame = area.frame(visit);
  try {
    if (!post) return await open(route, visit, frame);
    if (post.shownTo !== undefined && post.shownTo !== frame?.solverId) {
      throw new Refusal(409, 'This browser has since signed in to another solver, so nothing was changed.');
    }
    if (post.isCancelled) {
      return show(visit, await route.page(visit), frame, 200, {
        action: post.action,
        values: visit.form,
        messages: [],
      });
    }
    return await act(route, post.action, visit, frame);
  } catch (error) {
    return fail(visit, error, frame);
  }
}

/** After a slip in a filter or a search, the page is shown without its query, and its form has what was typed. */
async function open<V extends Visit>({ page }: Route<V>, visit: V, frame?: Frame) {
  try {
    return show(visit, await page(visit), frame);
  } catch (error) {
    if (!(error instanceof Refusal) || error.status !== 400) throw error;
    const plain = { ...visit, query: {} };
    const screen = await page(plain).catch(() => Promise.reject(error));
    return show(plain, screen, frame, 400, { values: visit.query, messages: error.messages });
  }
}

/** A form sent without a session leads to the sign-in page, which must not look like the action's next step. */
function turnAway(visit: Visit, { action }: Post, toSignIn: Response): Response {
  if (action === 'sign-out') return toSignIn;
  leaveResult(visit, {
    isDone: false,
    text: 'Your session had ended, so that was not done. Sign in, and do it again.',
  });
  return visit.exchange.newResponse(null, toSignIn);
}

async function act<V extends Visit>({ page, actions = {} }: Route<V>, action: string, visit: V, frame?: Frame) {
  const handle = Object.hasOwn(actions, action) ? actions[action] : undefined;
  if (!handle) throw new Refusal(400, 'This page has no such form.');
  try {
    return show(visit, await handle(visit), frame);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { status, messages } = disclose(visit.context, error, visit.exchange);
    return show(visit, await page(visit), frame, status, { action, values: visit.form, messages });
  }
}

function fail(visit: Visit, error: unknown, frame?: Frame): Response {
  const refusal = disclose(visit.context, error, visit.exchange);
  const screen =
    error instanceof CorruptItem
      ? damageScreen(error.key, frame?.home === OPERATOR)
      : failureScreen(refusal, frame?.home);
  return show(visit, screen, frame, refusal.status);
}

function show(
  visit: Visit,
  screen: Screen | Response,
  frame?: Frame,
  status: ContentfulStatusCode = 200,
  rejection?: Rejection,
): Response {
  if (screen instanceof Response) return screen;
  const result = takeResult(visit);
  const { supportUrl } = visit.context.site;
  const around = { path: pathOf(visit), query: visit.query, frame, result, rejection, supportUrl };
  return visit.exchange.html(renderPage(screen, around), status);
}
