// What every page is built from.
import type { ComponentChildren } from "preact";
import type { Loading } from "../api.js";
import { useTitle } from "../place.js";

interface Framed {
  title: string;
  note?: ComponentChildren;
  aside?: ComponentChildren;
  children?: ComponentChildren;
}

export function Page({ title, note, aside, children }: Framed) {
  useTitle(title);
  return (
    <>
      <header class="heading">
        <div>
          <h1>{title}</h1>
          {note && <p class="quiet">{note}</p>}
        </div>
        {aside}
      </header>
      {children}
    </>
  );
}

export const Card = ({ title, note, aside, children }: Framed) => (
  <section class="card" aria-label={title}>
    <header>
      <div>
        <h2>{title}</h2>
        {note && <p class="quiet">{note}</p>}
      </div>
      {aside}
    </header>
    {children}
  </section>
);

export const Empty = ({ children }: { children: ComponentChildren }) => <p class="empty">{children}</p>;

/** Shows an answer once it is there, and says so when it has gone stale. */
export function Loaded<T>({
  from: { value, error },
  children,
}: {
  from: Loading<T>;
  children: (value: T) => ComponentChildren;
}) {
  if (value === undefined) {
    return error ? (
      <Empty>{error.message} Trying again…</Empty>
    ) : (
      <div class="skeleton" role="status" aria-label="Loading" />
    );
  }
  return (
    <>
      {error && <p class="stale">This is out of date. {error.message}</p>}
      {children(value)}
    </>
  );
}

const TONES: Partial<Record<string, string>> = Object.fromEntries(
  Object.entries({
    good: ["following", "delivered", "finalized", "active", "live", "repriced", "done"],
    busy: ["catching-up", "in-transit", "confirming", "pending", "reading", "pricing", "repricing"],
    warn: ["paused", "reorged", "refunded", "retrying", "withheld", "over-budget"],
    bad: ["failing", "stalled", "overdue", "failed"],
  }).flatMap(([tone, states]) => states.map((state) => [state, tone])),
);

export const inWords = (state: string): string => state.replace("-", " ").replace(/^./, (first) => first.toUpperCase());

export const Badge = ({ state }: { state: string }) => (
  <span class={`badge ${TONES[state] ?? ""}`}>{inWords(state)}</span>
);

export const Tabs = ({
  label,
  tabs,
}: {
  label: string;
  tabs: { text: ComponentChildren; href: string; isCurrent: boolean }[];
}) => (
  <nav class="tabs" aria-label={label}>
    {tabs.map(({ text, href, isCurrent }) => (
      <a href={href} aria-current={isCurrent}>
        {text}
      </a>
    ))}
  </nav>
);

export const Bar = ({ share, color }: { share: number; color?: string }) => (
  <div class="bar">
    <div style={{ width: `${100 * (share || 0)}%`, background: color }} />
  </div>
);
