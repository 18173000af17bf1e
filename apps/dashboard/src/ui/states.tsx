import type { ComponentChildren } from "preact";
import { plainWords } from "../lib/plain-words.js";
import type { Loading } from "../lib/use-load.js";
import { Icon, type IconName } from "./icon.js";
import { Name, type Tone } from "./text.js";

interface EmptyProps {
  readonly icon: IconName;
  readonly title: string;
  /** What to do next. */
  readonly children: ComponentChildren;
  readonly action?: ComponentChildren;
  /** The same for a terminal. */
  readonly command?: string;
}

export function Empty({ icon, title, children, action, command }: EmptyProps) {
  return (
    <div class="empty">
      <span class="empty-icon">
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      <p>{children}</p>
      {action}
      {command && <code class="command">{command}</code>}
    </div>
  );
}

export function Notice(props: { tone?: Tone; action?: ComponentChildren; children: ComponentChildren }) {
  const { tone = "info", action, children } = props;
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon name={tone === "good" ? "check" : tone === "bad" || tone === "warn" ? "alert" : "info"} />
      <div>{children}</div>
      {action}
    </div>
  );
}

/** The fields of a `WhetstoneError`, which anything else that is thrown lacks. */
export interface Fault {
  readonly code?: string;
  readonly message?: string;
  readonly problem?: string;
  readonly hint?: string;
  readonly place?: { readonly line?: number; readonly row?: number; readonly field?: string };
}

const problems: Record<string, string> = { UNAUTHENTICATED: "The server does not know this key." };

const advice: Record<string, string> = {
  UNAUTHENTICATED: "Check that you copied all of it, or ask for a new one.",
  FORBIDDEN: "Sign out, and sign in with a key that has this scope.",
  SERVER_UNREACHABLE: "Check that it is running and that you are online, then try again.",
};

/** An error, with its place and what to do. Shows nothing for `undefined`. */
export function Failure({ error, retry }: { error: unknown; retry?: () => void }) {
  if (error === undefined) return null;
  const { code = "", message = String(error), problem = message, hint, place }: Fault = Object(error);
  const { line, row, field } = place ?? {};
  const where = [line && `line ${line}`, row && `row ${row}`, field && `“${field}”`].filter(Boolean).join(", ");
  const again = retry && code !== "FORBIDDEN" && code !== "NOT_FOUND" && (
    <button type="button" class="button" onClick={retry}>
      Try again
    </button>
  );
  return (
    <Notice tone="bad" action={again}>
      <strong>
        {where && <Name>At {where}: </Name>}
        <Name>{problems[code] ?? (plainWords(problem) || problem)}</Name>
      </strong>{" "}
      <Name>{advice[code] ?? plainWords(hint)}</Name>
    </Notice>
  );
}

export function Skeleton() {
  return (
    <div class="skeleton" role="status" aria-label="Loading" aria-busy="true">
      <span />
      <span />
      <span />
    </div>
  );
}

/** Shows what `useLoad` gave, or that it is on its way, or why it did not come. */
export function Loaded<T>({ state, children }: { state: Loading<T>; children: (data: T) => ComponentChildren }) {
  const { data, error, reload } = state;
  return (
    <>
      <Failure error={error} retry={reload} />
      {data !== undefined ? children(data) : error === undefined && <Skeleton />}
    </>
  );
}
