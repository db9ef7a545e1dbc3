import type { Child } from 'hono/jsx';
import { Copyable, cardScreen } from '../ui/parts.tsx';
import { SETTINGS } from '../visit/paths.ts';
import type { Screen } from '../visit/route.ts';

/** Shows a new secret in the answer to its form. A redirect would have to put it in a URL, or store it. */
export const secretScreen = (title: string, secret: string, use: Child, anchor: string, back = SETTINGS): Screen =>
  cardScreen(
    title,
    <>
      <Copyable>{secret}</Copyable>
      {use}
      <p>
        {/* This page has the same URL, so without the `?` a browser would only scroll. */}
        <a class="button primary" href={`${back}?#${anchor}`}>
          {back === SETTINGS ? 'Back to settings' : 'Back'}
        </a>
      </p>
    </>,
    'Copy it now. It is not shown again.',
  );
