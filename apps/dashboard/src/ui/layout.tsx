import type { ComponentChildren } from "preact";
import { useEffect, useId } from "preact/hooks";
import { Icon } from "./icon.js";
import { Name } from "./text.js";

interface PageProps {
  /** Also the tab's title. It may be a user's text. */
  readonly title: string;
  readonly badge?: ComponentChildren;
  /** A line under the title. */
  readonly lead?: ComponentChildren;
  readonly back?: { readonly href: string; readonly label: string };
  readonly actions?: ComponentChildren;
  readonly children?: ComponentChildren;
}

/** Every view is one of these. Its children are stacked, with even gaps. */
export function Page({ title, badge, lead, back, actions, children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · Whetstone`;
  }, [title]);
  return (
    <div class="page">
      <div class="page-head">
        <div>
          {back && (
            <a class="back" href={back.href}>
              <Icon name="back" />
              <Name>{back.label}</Name>
            </a>
          )}
          <div class="row">
            <h1>
              <Name>{title}</Name>
            </h1>
            {badge}
          </div>
          {lead && <div class="lead">{lead}</div>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

interface CardProps {
  readonly title?: string;
  readonly note?: ComponentChildren;
  readonly actions?: ComponentChildren;
  readonly children?: ComponentChildren;
}

/** A table or a diff that is its direct child reaches from edge to edge. */
export function Card({ title, note, actions, children }: CardProps) {
  const id = useId();
  return (
    <section class="card" aria-labelledby={title && id}>
      {title && (
        <div class="card-head">
          <div>
            <h2 id={id}>{title}</h2>
            {note && <p class="muted">{note}</p>}
          </div>
          {actions && <div class="row">{actions}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

export interface Fact {
  readonly label: string;
  readonly value: ComponentChildren;
  readonly note?: ComponentChildren;
}

/** Named values side by side. @param large For the few figures that a view is about. */
export function Facts({ facts, large = false }: { facts: readonly (Fact | false | undefined)[]; large?: boolean }) {
  return (
    <dl class={large ? "facts large" : "facts"}>
      {facts.map(
        (fact) =>
          fact && (
            <div key={fact.label}>
              <dt>{fact.label}</dt>
              <dd>{fact.value}</dd>
              {fact.note && <dd class="note">{fact.note}</dd>}
            </div>
          ),
      )}
    </dl>
  );
}

export interface Tab {
  readonly label: string;
  readonly href: string;
  readonly current: boolean;
  readonly count?: string;
}

/** Filters or parts of a view. They are links, so that each has an address. */
export function Tabs({ label, tabs }: { label: string; tabs: readonly Tab[] }) {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <a key={tab.label} href={tab.href} aria-current={tab.current ? "true" : undefined}>
          {tab.label} {tab.count && <span class="count">{tab.count}</span>}
        </a>
      ))}
    </nav>
  );
}
