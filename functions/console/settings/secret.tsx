import type { Child } from 'hono/jsx';
import { Copyable, cardScreen } from '../ui/parts.tsx';
import { SETTINGS } from '../visit/paths.ts';
import type { Screen } from '../visit/route.ts';

/** The answer to the form itself, so that the secret is in no URL and is never stored for showing. */
export const secretScreen = (title: string, secret: string, use: Child, back = SETTINGS): Screen =>
  cardScreen(
    title,
    <>
      <Copyable>{secret}</Copyable>
      {use}
      <p>
        <a class="button primary" href={back}>
          {back === SETTINGS ? 'Back to settings' : 'Back'}
        </a>
      </p>
    </>,
    'Copy it now. It is not shown again.',
  );
