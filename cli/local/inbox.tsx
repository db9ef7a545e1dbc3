import { Time } from '../../functions/console/ui/format.tsx';
import { Card, Empty, Heading } from '../../functions/console/ui/parts.tsx';
import { Pager } from '../../functions/console/ui/table.tsx';
import { type OperatorVisit, readQuery, type Screen } from '../../functions/console/visit/route.ts';
import { pageQuery } from '../../shared/contract/lists.ts';
import { listMail } from './mail.ts';

/** Only this server's own URLs become links. */
const withLinks = (text: string, site: string) =>
  text.split(/(\s+)/).map((word) => (word.startsWith(`${site}/`) ? <a href={word}>{word}</a> : word));

/** The operator's Mail page, from which a local user opens a sign-in link. */
export async function inboxPage(visit: OperatorVisit): Promise<Screen> {
  const { context } = visit;
  const page = await listMail(context, readQuery(visit, pageQuery));
  const body = (
    <>
      <Heading title="Mail">The local server sends no mail. This is what it would have sent, newest first.</Heading>
      {page.data.length === 0 && <Empty>No mail yet.</Empty>}
      {page.data.map(({ subject, to, sentAt, text }) => (
        <Card
          title={subject}
          about={
            <>
              To {to}, <Time at={sentAt} />
            </>
          }
        >
          <p class="typed">{withLinks(text, context.site.url)}</p>
        </Card>
      ))}
      <Pager visit={visit} page={page} />
    </>
  );
  return { title: 'Mail', body };
}
