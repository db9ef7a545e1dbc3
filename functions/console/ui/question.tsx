import type { Child } from 'hono/jsx';
import type { Screen, Visit } from '../visit/route.ts';
import { PostForm } from './form.tsx';
import { cardScreen } from './parts.tsx';

interface Question {
  /** Names the very thing, such as `Revoke the key “Production”?` */
  title: string;
  /** What will follow. */
  body: Child;
  /** The button that says yes. */
  submit: string;
}

/**
 * What an action that cannot be undone answers until `visit.isConfirmed`. Yes sends the same form again, confirmed.
 * Cancel goes back to the form, with what had been typed.
 */
export const askFirst = ({ action = '', form }: Visit, { title, body, submit }: Question): Screen =>
  cardScreen(
    title,
    <>
      {body}
      <PostForm action={action} hidden={form} class="question buttons">
        <button type="submit" name="confirmed" value="yes" class="grave">
          {submit}
        </button>
        <button type="submit" name="confirmed" value="no" class="plain">
          Cancel
        </button>
      </PostForm>
    </>,
  );
