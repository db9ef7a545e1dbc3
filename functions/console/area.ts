import type { Frame, Tab } from './ui/layout.tsx';
import { CONSOLE, withQuery } from './visit/paths.ts';
import { pathOf, type Route, type Visit } from './visit/route.ts';

/** Pages that share who may see them, and what surrounds them. */
export interface Area<V extends Visit> {
  prefix: string;
  /** A response turns the visitor away. */
  admit(visit: Visit): Promise<V | Response>;
  frame(visit: V): Frame | undefined;
  routes: readonly Route<V>[];
}

/** Sends a visitor to the page at `path`, which leads back here once it is signed in. */
export function toSignIn(visit: Visit, path: string): Response {
  const here = withQuery(pathOf(visit), visit.query);
  const isWorthReturning = here !== CONSOLE && !here.endsWith('/sign-out');
  return visit.exchange.redirect(withQuery(path, { next: isWorthReturning ? here : undefined }), 303);
}

export const recordTabs = (base: string): Tab[] => [
  { label: 'Reputation', href: base },
  { label: 'Pauses', href: `${base}/pauses`, covers: `${base}/pauses` },
  { label: 'Orders', href: `${base}/orders`, covers: `${base}/order` },
  { label: 'Swaps', href: `${base}/swaps`, covers: `${base}/swap` },
];
