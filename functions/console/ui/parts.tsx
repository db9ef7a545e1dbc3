import type { Child, PropsWithChildren } from 'hono/jsx';
import type { Screen } from '../visit/route.ts';

export type Tone = 'good' | 'bad' | 'warn' | 'calm';

export const Heading = ({ title, badge, children }: PropsWithChildren<{ title: string; badge?: Child }>) => (
  <div class="heading">
    <div class="title">
      <h1>{title}</h1>
      {badge}
    </div>
    {children && <p class="muted">{children}</p>}
  </div>
);

/** A page that is a heading and one card. */
export const cardScreen = (title: string, content: Child, about?: Child): Screen => ({
  title,
  body: (
    <>
      <Heading title={title}>{about}</Heading>
      <div class="card">{content}</div>
    </>
  ),
});

interface CardProps {
  title: string;
  about?: Child;
  /** A link to the whole of what the card shows a part of. */
  more?: { href: string; label: string };
  id?: string;
}

export const Card = ({ title, about, more, id, children }: PropsWithChildren<CardProps>) => (
  <section class="card" id={id}>
    <header>
      <h2>{title}</h2>
      {more && <a href={more.href}>{more.label}</a>}
      {about && <p class="muted">{about}</p>}
    </header>
    {children}
  </section>
);

export const Badge = ({ tone, children }: PropsWithChildren<{ tone: Tone }>) => (
  <span class={`badge ${tone}`}>{children}</span>
);

/** A link to an order or a swap. */
export const IdLink = ({ href, id }: { href: string; id: string }) => (
  <a href={href}>
    <code class="id">{id}</code>
  </a>
);

export const Empty = ({ children }: PropsWithChildren) => <p class="empty">{children}</p>;

export const Stat = ({ label, value, children }: PropsWithChildren<{ label: string; value: Child }>) => (
  <div class="stat">
    <span class="muted">{label}</span>
    <strong>{value}</strong>
    {children && <span class="muted">{children}</span>}
  </div>
);

/** Rows without a value are left out. */
export const Facts = ({ rows }: { rows: readonly (readonly [string, Child])[] }) => (
  <dl class="facts">
    {rows
      .filter(([, value]) => value || value === 0)
      .map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
  </dl>
);

/** Always beside the same numbers in words, so a screen reader passes over it. */
export const Meter = ({ value, most, tone }: { value: number; most: number; tone: Tone }) => (
  <svg class={`meter ${tone}`} aria-hidden="true">
    <rect width={`${Math.min(100, Math.round((100 * value) / Math.max(most, 1)))}%`} height="100%" rx="3" />
  </svg>
);

/** Something to copy: one click selects it all. */
export const Copyable = ({ children }: { children: string }) => <code class="copyable">{children}</code>;

export const Banner = ({
  tone,
  title,
  aside,
  children,
}: PropsWithChildren<{ tone: Tone; title: Child; aside?: Child }>) => (
  <section class={`banner ${tone}`}>
    <div>
      <h2>{title}</h2>
      {children}
    </div>
    {aside && <div class="aside">{aside}</div>}
  </section>
);
