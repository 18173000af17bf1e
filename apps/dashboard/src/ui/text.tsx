import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { ago, dateTime, whole } from "../lib/format.js";

/** A short text that a user or a model wrote, within a line. Its direction cannot spill into the words around it. */
export function Name({ children }: { children: ComponentChildren }) {
  return <bdi class="name">{children}</bdi>;
}

/** A user's or a model's text as a block, with its line breaks. Past `most` characters it opens on request. */
export function Text({ text, most = 400, mono = false }: { text: string; most?: number; mono?: boolean }) {
  const [open, setOpen] = useState(false);
  if (text.trim() === "") return <span class="muted">(empty)</span>;
  const long = text.length > most;
  return (
    <>
      <div class={mono ? "text mono" : "text"} dir="auto">
        {long && !open ? `${text.slice(0, most).replace(/\p{Cs}$/u, "")}…` : breakable(text)}
      </div>
      {long && (
        <button type="button" class="link small" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? "Show less" : `Show all ${whole(text.length)} characters`}
        </button>
      )}
    </>
  );
}

/** A label such as `card_not_working` wraps at its underscores, and not within a word. */
const breakable = (text: string) =>
  /^\S{16,80}$/.test(text) ? text.split(/(?<=_)/).flatMap((part, at) => (at ? [<wbr key={at} />, part] : part)) : text;

export function Time({ at, exact = false }: { at: number; exact?: boolean }) {
  return (
    <time dateTime={new Date(at).toISOString()} title={dateTime(at)}>
      {exact ? dateTime(at) : ago(at)}
    </time>
  );
}

export type Tone = "good" | "bad" | "warn" | "info" | "neutral";

/** @param live Pulses, for what is under way. */
export function Badge(props: { tone?: Tone; live?: boolean; children: ComponentChildren }) {
  return <span class={`badge ${props.tone ?? "neutral"}${props.live ? " live" : ""}`}>{props.children}</span>;
}
