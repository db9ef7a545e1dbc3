import { expect } from 'vitest';
import { startFillwatch } from '../../support/fillwatch.ts';

const ENTITIES = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#39;': "'" };
const decoded = (html) => html.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity);
const textOf = (html) => decoded(html.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' '));

/** The path of the newest link that was emailed to an address. */
export async function linkFor(fillwatch, email) {
  const { text } = (await fillwatch.mail()).findLast(({ to, text }) => to === email && text.includes('token='));
  return /\/console\/link\S+/.exec(text)[0];
}

/** The ids of the orders, or swaps, that a page links to. */
export const idsOn = ({ links }, what = 'order') => [
  ...new Set(links.flatMap((link) => new RegExp(`/${what}\\?id=(.+)`).exec(link)?.[1] ?? [])),
];

/** A browser without the rendering: it keeps cookies, follows redirects, and posts forms from the console's origin. */
export function visitorOf(fillwatch, send = fetch) {
  const cookies = new Map();

  async function request(path, { headers, follow = true, ...init } = {}) {
    const cookie = [...cookies].map((pair) => pair.join('=')).join('; ');
    const response = await send(fillwatch.url + path, {
      ...init,
      redirect: 'manual',
      headers: { cookie, ...headers },
    });
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line);
      if (value) cookies.set(name, value);
      else cookies.delete(name);
    }
    const html = await response.text();
    const location = response.headers.get('location');
    if (location && follow) {
      expect(location).toMatch(/^\/console/);
      return request(location);
    }
    const links = [...html.matchAll(/<a [^>]*href="([^"]*)"/g)].map(([, href]) => decoded(href));
    return { path, status: response.status, headers: response.headers, location, html, text: textOf(html), links };
  }

  const post = (path, action, fields = {}, options = {}) =>
    request(path, {
      method: 'POST',
      body: new URLSearchParams({ do: action, ...fields }),
      headers: { origin: fillwatch.url },
      ...options,
    });
  const askForLink = (email, path = '/console/sign-in') => post(path, 'send-link', { email });

  return {
    cookies,
    get: request,
    post,
    /** Posts a form that asks first, and says yes. */
    confirm: (path, action, fields = {}) => post(path, action, { ...fields, confirmed: 'yes' }),
    askForLink,
    isSignedIn: async () => (await request('/console/settings')).path === '/console/settings',
    async signIn({ id, email }) {
      await askForLink(email);
      const page = await post(await linkFor(fillwatch, email), 'sign-in', { solverId: id });
      expect(page.path).toBe('/console');
      return page;
    },
    async signInAsOperator(key = fillwatch.keys.operator) {
      expect((await post('/console/operator/sign-in', 'sign-in', { key })).path).toBe('/console/operator');
    },
  };
}

export async function signedIn(fillwatch, solver) {
  const visitor = visitorOf(fillwatch);
  await visitor.signIn(solver);
  return visitor;
}

/** A server with the solver acme, signed in. */
export async function startSignedIn(options) {
  const fillwatch = await startFillwatch(options);
  const acme = await fillwatch.solver();
  const visitor = await signedIn(fillwatch, acme);
  return { fillwatch, acme, visitor, textAt: async (path = '') => (await visitor.get(`/console${path}`)).text };
}

export async function operatorOf(fillwatch, key) {
  const visitor = visitorOf(fillwatch);
  await visitor.signInAsOperator(key);
  return visitor;
}

/** Pauses a solver on Arbitrum alone, by three misses of three. */
export async function pauseOnArbitrum(fillwatch, solver) {
  const missed = solver.missed(3);
  await fillwatch.report(solver.filled(20, 8453), missed);
  const [pause] = await solver.pauses('chain');
  return { pause, orderIds: [...new Set(missed.map(({ orderId }) => orderId))] };
}
