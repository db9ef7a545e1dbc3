import type { Result } from '../visit/cookies.ts';
import { CONSOLE, SWITCH_SOLVER, withQuery } from '../visit/paths.ts';
import type { Screen, Values } from '../visit/route.ts';
import { ASSETS } from './assets.ts';
import { Form, inPlainWords, PageContext, type Rejection, RejectionContext } from './form.tsx';

export interface Tab {
  label: string;
  href: string;
  /** It is also the current tab on paths that begin with this. */
  covers?: string;
}

/** What surrounds the pages of someone who is signed in. */
export interface Frame {
  home: string;
  role?: string;
  who: string;
  /** Set when a solver is signed in. */
  solverId?: string;
  hasOtherSolvers?: boolean;
  tabs: readonly Tab[];
  section?: { name: string; tabs: readonly Tab[] };
}

interface Surroundings {
  path: string;
  query: Values;
  frame?: Frame;
  result?: Result;
  rejection?: Rejection;
  supportUrl?: string;
}

const Tabs = ({ label, tabs, path }: { label: string; tabs: readonly Tab[]; path: string }) => (
  <nav class="tabs" aria-label={label}>
    {tabs.map(({ label, href, covers }) => (
      <a href={href} aria-current={path === href || (covers && path.startsWith(covers)) ? 'page' : undefined}>
        {label}
      </a>
    ))}
  </nav>
);

const Masthead = ({ frame, path }: Pick<Surroundings, 'frame' | 'path'>) => (
  <header class="masthead">
    <div class="column">
      <a class="brand" href={frame?.home ?? CONSOLE}>
        <img src={ASSETS.icon.path} alt="" width="24" height="24" />
        Fillwatch {frame?.role && <span class="role">{frame.role}</span>}
      </a>
      {frame && <Tabs label="Main" tabs={frame.tabs} path={path} />}
      {frame && (
        <div class="who">
          {frame.hasOtherSolvers ? (
            <a class="switch" href={SWITCH_SOLVER} title="Switch solver">
              <bdi>{frame.who}</bdi> <span>Switch solver</span>
            </a>
          ) : (
            <bdi>{frame.who}</bdi>
          )}
          <Form action="sign-out" page={`${frame.home}/sign-out`} submit="Sign out" look="quiet" />
        </div>
      )}
    </div>
  </header>
);

export function renderPage({ title, body }: Screen, around: Surroundings): string {
  const { path, query, frame, result, rejection, supportUrl } = around;
  const errors = rejection?.messages ?? [];
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="robots" content="noindex" />
        <title>{`${errors.length > 0 ? 'Error: ' : ''}${title} · Fillwatch`}</title>
        <link rel="stylesheet" href={ASSETS.styles.path} />
        <link rel="icon" href={ASSETS.icon.path} />
        <script src={ASSETS.script.path} defer />
      </head>
      <body>
        <a class="skip" href="#main">
          Skip to content
        </a>
        <Masthead frame={frame} path={path} />
        {frame?.section && (
          <div class="column section-bar">
            <bdi>{frame.section.name}</bdi>
            <Tabs label="Solver" tabs={frame.section.tabs} path={path} />
          </div>
        )}
        <main id="main" class={frame ? 'column' : 'column narrow'}>
          {result && (
            <p class={`note ${result.isDone ? 'good' : 'bad'}`} role={result.isDone ? 'status' : 'alert'}>
              {result.text}
            </p>
          )}
          {errors.length > 0 && (
            <div class="note bad" role="alert">
              {errors.map((message) => (
                <p>{inPlainWords(message)}</p>
              ))}
            </div>
          )}
          <PageContext.Provider value={{ url: withQuery(path, query), solverId: frame?.solverId }}>
            <RejectionContext.Provider value={rejection}>{body}</RejectionContext.Provider>
          </PageContext.Provider>
        </main>
        <footer class="column">
          {frame && <span>All times are UTC.</span>}
          <a href="/openapi.json">API description</a>
          {supportUrl && <a href={supportUrl}>Get help</a>}
        </footer>
      </body>
    </html>
  );
  return `<!doctype html>${page}`;
}
