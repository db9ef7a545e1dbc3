import type { Child } from 'hono/jsx';
import { withAnchor, withQuery } from '../visit/paths.ts';
import { pathOf, type Screen, type Visit } from '../visit/route.ts';
import { PostForm } from './form.tsx';
import { cardScreen } from './parts.tsx';

interface Question {
  /** Names the very thing, such as `Revoke the key “Production”?` */
  title: string;
  /** What will follow. */
  body: Child;
  /** The button that says yes. */
  submit: string;
  /** The id of the form's card, if that is not at the top of its page. */
  anchor?: string;
}

/**
 * What an action that cannot be undone answers until `visit.isConfirmed`. Yes sends the same form again, confirmed.
 * Cancel goes back to the form, with what had been typed.
 */
export const askFirst = (visit: Visit, { title, body, submit, anchor }: Question): Screen =>
  cardScreen(
    title,
    <>
      {body}
      <PostForm action={visit.action ?? ''} hidden={visit.form} class="question buttons">
        <button type="submit" name="confirmed" value="yes" class="grave">
          {submit}
        </button>
        <button
          type="submit"
          name="confirmed"
          value="no"
          class="plain"
          formaction={anchor && withAnchor(withQuery(pathOf(visit), visit.query), anchor)}
        >
          Cancel
        </button>
      </PostForm>
    </>,
  );
