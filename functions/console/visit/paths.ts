export const CONSOLE = '/console';
export const SIGN_IN = `${CONSOLE}/sign-in`;
export const SIGN_UP = `${CONSOLE}/sign-up`;
export const SETTINGS = `${CONSOLE}/settings`;
export const REGISTER = `${SETTINGS}/register`;
export const SWITCH_SOLVER = `${CONSOLE}/solvers`;
export const OPERATOR = `${CONSOLE}/operator`;
export const OPERATOR_SIGN_IN = `${OPERATOR}/sign-in`;
export const AUDIT_LOG = `${OPERATOR}/audit`;
export const INBOX = `${OPERATOR}/mail`;

export function withQuery(path: string, query: Record<string, string | undefined>): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export const withAnchor = (url: string, anchor: string | undefined) => (anchor ? `${url}#${anchor}` : url);

/** `..` is a valid solver id, and without the `@` a browser would read it as a step up. */
export const inspectionPath = (solverId: string) => `${OPERATOR}/solvers/@${solverId}`;

export const pausePath = (base: string, id: string) => `${base}/pauses/${encodeURIComponent(id)}`;

// These ids may hold anything that is printable, which only a query carries unchanged.
export const orderPath = (base: string, id: string) => withQuery(`${base}/order`, { id });
export const swapPath = (base: string, id: string) => withQuery(`${base}/swap`, { id });

/** Where to go after signing in, if it is a page of the console. Anything else could lead off the site. */
export const returnPath = (next: string | undefined): string | undefined =>
  next && /^\/console(\/[\w%:@~-][\w%:@~.-]*)*(\?[!-~]*)?$/.test(next) && next.length <= 2000 ? next : undefined;

/** The solver that a link in a pause email names. */
export const solverNamedIn = (path = ''): string | undefined =>
  new URLSearchParams(path.split('?')[1]).get('solver') ?? undefined;
