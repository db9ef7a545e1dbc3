import { html } from 'hono/html';

export interface Site {
  /** Where the API and the console are served, with no trailing slash. */
  url: string;
  /** Where a solver gets help: a web page or a mailto: link. */
  supportUrl?: string;
}

export interface Mail {
  to: string;
  subject: string;
  text: string;
  html: string;
}

/** What surrounds the HTML of every email. */
export const emailPage = (subject: string, body: ReturnType<typeof html>): string =>
  String(html`<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${subject}</title></head>
<body style="font:15px/1.5 system-ui,sans-serif;color:#1b2230;background:#fff;overflow-wrap:anywhere;max-width:36em;margin:0 auto;padding:16px">
${body}
</body>
</html>`);
