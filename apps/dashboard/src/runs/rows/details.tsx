import type { RunAnswer, Variables } from "@x/client";
import { counted } from "@x/core";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { percent, textOf } from "../../lib/format.js";
import { Name, Text } from "../../ui/text.js";

/** Its contents are made only once it is opened. */
function Folded({ title, children }: { title: string; children: () => ComponentChildren }) {
  const [open, setOpen] = useState(false);
  return (
    <details class="small" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {open && children()}
    </details>
  );
}

/** Values under their names. One alone needs no name, unless `named`. */
export function Values({ values, named = false }: { values: Variables; named?: boolean }) {
  const entries = Object.entries(values).filter(([, value]) => value !== undefined);
  return entries.map(([name, value]) => (
    <div key={name}>
      {(named || entries.length > 1) && (
        <div class="muted small">
          <Name>{name}</Name>
        </div>
      )}
      <Text text={textOf(value)} most={240} />
    </div>
  ));
}

export function OtherColumns({ columns }: { columns: Variables }) {
  const count = Object.keys(columns).length;
  return count > 0 && <Folded title={counted(count, "other column")}>{() => <Values named values={columns} />}</Folded>;
}

export function AnswerDetails({ trace = [], context = [], scores = {} }: RunAnswer) {
  const named = Object.entries(scores).sort(([, a], [, b]) => a - b);
  const steps = () => (
    <ol class="steps">
      {trace.map(({ tool, reasoning, arguments: given, result, error }, at) => (
        <li key={at}>
          <strong>
            <Name>{textOf(tool)}</Name>
          </strong>
          <Values named values={{ Why: reasoning, Given: given, Result: result, Error: error }} />
        </li>
      ))}
    </ol>
  );
  const passages = () => (
    <ol class="steps">
      {context.map((text, at) => (
        <li key={at}>
          <Text text={text} most={240} />
        </li>
      ))}
    </ol>
  );
  const figures = () =>
    named.map(([name, score]) => (
      <div key={name}>
        <Name>{name}</Name>: {percent(score)}
      </div>
    ));
  return (
    <>
      {trace.length > 0 && <Folded title={counted(trace.length, "step")}>{steps}</Folded>}
      {context.length > 0 && <Folded title={counted(context.length, "retrieved passage")}>{passages}</Folded>}
      {named.length > 0 && <Folded title={counted(named.length, "score")}>{figures}</Folded>}
    </>
  );
}
