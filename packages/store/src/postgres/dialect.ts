import {
  ColumnDefinitionNode,
  type CompiledQuery,
  type DatabaseConnection,
  type DataTypeNode,
  DummyDriver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type TableNode,
} from "kysely";
import type { Queries, Tables } from "../database.js";
import { tables } from "../transfer/tables.js";
import type { Session } from "./pool.js";
import { toColumn } from "./text.js";

const ours = new Set<string>(tables.map(([name]) => name));
/** As on SQLite, text is ordered by its bytes and every integer has 64 bits. */
const columnTypes: Record<string, string> = { text: 'text collate "C"', integer: "bigint" };

/** Compiles the stores' queries so that they mean what they do on SQLite. */
class Compiler extends PostgresQueryCompiler {
  constructor(private readonly schema: string) {
    super();
  }

  /** Named in each query, since behind a pooler a search path may be lost, and reach an application's table. */
  protected override visitTable(node: TableNode): void {
    if (ours.has(node.table.identifier.name)) this.append(`"${this.schema}".`);
    super.visitTable(node);
  }

  protected override visitDataType(node: DataTypeNode): void {
    const isColumn = this.parentNode && ColumnDefinitionNode.is(this.parentNode);
    this.append((isColumn && columnTypes[node.dataType]) || node.dataType);
  }

  protected override appendValue(value: unknown): void {
    super.appendValue(toColumn(value));
    // Left untyped, 1.5 or Infinity could not be compared with a time.
    if (typeof value === "number" && !Number.isSafeInteger(value)) this.append("::float8");
  }
}

/** Kysely over one session, whose transaction is the caller's. */
export function queriesOver(session: Pick<Session, "query">, schema: string): Queries {
  let cursors = 0;
  const connection: DatabaseConnection = {
    async executeQuery<Row>({ sql, parameters }: CompiledQuery) {
      const { rows, count } = await session.query<Row>(sql, [...parameters]);
      return { rows, numAffectedRows: BigInt(count) };
    },
    async *streamQuery<Row>({ sql, parameters }: CompiledQuery) {
      const cursor = `rows_${cursors++}`;
      await session.query(`declare ${cursor} no scroll cursor for ${sql}`, [...parameters]);
      for (let size = 8; ; ) {
        const { rows } = await session.query<Row>(`fetch ${size} from ${cursor}`);
        yield { rows };
        if (rows.length < size) return;
        // A row may be megabytes, so the size of these decides how many to fetch next.
        const length = rows.flatMap((row) => Object.values(Object(row))).join("").length;
        size = Math.min(Math.ceil((size * 2 ** 21) / length), size * 4, 1000);
      }
    },
  };
  return new Kysely<Tables>({
    dialect: {
      createAdapter: () => new PostgresAdapter(),
      createDriver: () => Object.assign(new DummyDriver(), { acquireConnection: async () => connection }),
      createIntrospector: (db) => new PostgresIntrospector(db),
      createQueryCompiler: () => new Compiler(schema),
    },
  });
}
