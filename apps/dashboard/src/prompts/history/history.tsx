import { useMemo } from "preact/hooks";
import { whole } from "../../lib/format.js";
import { hrefWith, useRoute } from "../../lib/route.js";
import { Card } from "../../ui/layout.js";
import { Pager } from "../../ui/table.js";
import { Badge, Name, Time } from "../../ui/text.js";
import { numberIn, type Subject } from "../data.js";
import { LabelBadge } from "../words.js";
import { GraphSlice, widthOf } from "./graph.js";
import { type Slice, slicesOf } from "./lanes.js";
import { VersionCard } from "./version.js";

const pageSize = 10;

export function History({ prompt }: { prompt: Subject }) {
  const { query } = useRoute();
  const { versions, head } = prompt;
  const slices = useMemo(() => slicesOf(versions), [versions]);
  const named = numberIn(query, "version");
  const selected = named ?? head.number;
  const pages = Math.ceil(versions.length / pageSize);
  const pageOfNamed = Math.max(1, Math.ceil((versions.findIndex(({ number }) => number === named) + 1) / pageSize));
  const page = Math.min(pages, numberIn(query, "page") ?? pageOfNamed);
  const [first, last] = [(page - 1) * pageSize, Math.min(versions.length, page * pageSize)];
  const lanes = widthOf(slices.slice(first, last));
  const steps = [
    { label: "Newer", href: page > 1 && hrefWith({ page: page - 1 }) },
    { label: "Older", href: page < pages && hrefWith({ page: page + 1 }) },
  ];
  return (
    <div class="history">
      <Card title="History">
        <ol class="versions">
          {versions.slice(first, last).map(({ number, message, labels, branches, createdAt }, at) => {
            const slice = slices[first + at] as Slice;
            return (
              <li key={number}>
                <a
                  href={hrefWith({ version: number, page: undefined })}
                  aria-current={number === selected ? "true" : undefined}
                >
                  <GraphSlice slice={slice} lanes={lanes} />
                  <div>
                    <div class="badges">
                      <strong>Version {number}</strong>
                      {labels.map((label) => (
                        <LabelBadge key={label} label={label} />
                      ))}
                      {branches.map((branch) => (
                        <Badge key={branch}>
                          <span class="unseen">Branch </span>
                          <Name>{branch}</Name>
                        </Badge>
                      ))}
                      {slice.candidate && labels.length === 0 && <Badge tone="warn">candidate</Badge>}
                    </div>
                    <div class="muted small one-line">
                      <Time at={createdAt} />
                      {message && " · "}
                      <Name>{message}</Name>
                    </div>
                  </div>
                </a>
              </li>
            );
          })}
        </ol>
        <Pager label="Pages of the history" steps={steps}>
          {pages > 1 && `${whole(first + 1)}–${whole(last)} of ${whole(versions.length)}`}
        </Pager>
      </Card>
      <VersionCard key={selected} prompt={prompt} version={selected} />
    </div>
  );
}
