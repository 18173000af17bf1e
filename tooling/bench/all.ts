// Whetstone beside its peers, as one table. Usage: npm run bench -- [render eval startup size growth] [--rows N] [--rounds N]
import { availableParallelism, cpus, loadavg, totalmem, type } from "node:os";
import { parseArgs } from "node:util";
import { evalRows } from "./eval-peer.js";
import { growthRows } from "./growth.js";
import { installBoth, promptfooVersion, sizeRows } from "./installed.js";
import { isolate } from "./isolated.js";
import { renderRows, templatePeers } from "./render.js";
import { isMet, type Row, tableOf } from "./rows.js";
import { startupRows } from "./startup.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rows: { type: "string", default: "5000" }, rounds: { type: "string", default: "3" } },
});
const [rows, rounds] = [Number(values.rows), Number(values.rounds)];
const parts: Record<string, () => Row[] | Promise<Row[]>> = {
  render: renderRows,
  eval: () => evalRows(rows, rounds),
  startup: startupRows,
  size: sizeRows,
  growth: async () => worstOf(await growthRows()),
};
const chosen = Object.entries(parts).filter(([name]) => positionals.length === 0 || positionals.includes(name));
if (chosen.length < positionals.length || !(rows >= 2 && rounds >= 1)) {
  console.error(`Name any of ${Object.keys(parts).join(", ")}. --rows takes 2 or more, and --rounds 1 or more.`);
  process.exit(2);
}

/** The worst case of each measure and target, and every miss. */
function worstOf(all: readonly Row[]): Row[] {
  const kindOf = ({ work, target }: Row) => `${work.replace(/.*, /, "")} ${JSON.stringify(target)}`;
  return [...new Set(all.map(kindOf))].flatMap((kind) => {
    const alike = all.filter((row) => kindOf(row) === kind).sort((a, b) => b.ratio - a.ratio);
    return alike.flatMap((row, at) => {
      const work = `ten times the size, ${at === 0 ? "the worst" : "another"} of ${alike.length}: ${row.work}`;
      return at === 0 || !isMet(row) ? { ...row, work } : [];
    });
  });
}

isolate(() => {
  templatePeers();
  if (chosen.some(([name]) => name !== "render" && name !== "growth")) installBoth();
});

const load = loadavg()[0]?.toFixed(1);
const table: Row[] = [];
for (const [name, measure] of chosen) {
  console.error(`Measuring ${name}`);
  table.push(...(await measure()));
}
const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${(totalmem() / 2 ** 30).toFixed(0)} GiB`;
console.log(tableOf(table, ["Whetstone", "compared with"]));
console.log(`\n${table.filter(isMet).length} of ${table.length} targets met.`);
console.log(
  `${type()}, ${machine}, load ${load} at the start. Node ${process.version}, promptfoo ${promptfooVersion}.`,
);
