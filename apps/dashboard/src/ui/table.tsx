import type { ComponentChildren } from "preact";

export interface Column<Row> {
  readonly label: string;
  readonly cell: (row: Row) => ComponentChildren;
  /** `number` is set right, `tight` takes no more room than it needs, and `wide` takes a large share. */
  readonly kind?: "number" | "tight" | "wide";
}

interface TableProps<Row> {
  readonly label: string;
  readonly columns: readonly (Column<Row> | false | undefined)[];
  readonly rows: readonly Row[];
  /** For free text: the columns keep their widths, whatever they hold. */
  readonly fixed?: boolean;
  readonly keyOf: (row: Row) => string | number;
}

/** On a phone each row becomes a list of its cells. A link of class `row-link` makes its whole row clickable. */
export function Table<Row>({ label, columns, rows, keyOf, fixed }: TableProps<Row>) {
  const shown = columns.filter((column) => !!column);
  return (
    <table class={fixed ? "table fixed" : "table"} aria-label={label}>
      <thead>
        <tr>
          {shown.map((column) => (
            <th key={column.label} scope="col" class={column.kind}>
              {column.label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {shown.map((column) => (
              <td key={column.label} class={column.kind} data-label={column.label}>
                <div>{column.cell(row)}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface Step {
  readonly label: string;
  /** Absent where there is no such page. */
  readonly href?: string | false;
}

/** Links to other pages of a table. */
export function Pager({ label, steps, children }: { label: string; steps: Step[]; children?: ComponentChildren }) {
  const links = steps.some((step) => step.href) ? steps : [];
  if (links.length === 0 && !children) return null;
  return (
    <nav class="pager" aria-label={label}>
      <span class="muted" role="status">
        {children}
      </span>
      {links.map((step) => (
        <a key={step.label} class="button" href={step.href || undefined} aria-disabled={!step.href || undefined}>
          {step.label}
        </a>
      ))}
    </nav>
  );
}
