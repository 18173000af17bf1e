// How many of the check's first suspects are rows whose label was changed at random. Usage: mislabels.ts FILE COLUMN
import { seededRandom } from "@x/core";
import { checkTable } from "@x/datasets";
import { readTable, tableOfRecords } from "@x/evaluator";

const [file = "", expected = "expected"] = process.argv.slice(2);
const { records } = await readTable(file);
const labels = [...new Set(records.map(({ values }) => values[expected]))];

for (let seed = 0; seed < 5; seed++) {
  const random = seededRandom(seed);
  const changed = new Set<number>();
  while (changed.size < records.length * 0.05) changed.add(Math.floor(random() * records.length));
  const noisy = records.map(({ values }, row) => {
    const others = labels.filter((label) => label !== values[expected]);
    return {
      place: { row },
      values: changed.has(row) ? { ...values, [expected]: others[Math.floor(random() * others.length)] } : values,
    };
  });
  const { suspects } = checkTable(tableOfRecords(noisy, file), { expected });
  const found = (count: number) =>
    suspects.slice(0, count).filter(({ row }) => changed.has(row.place.row ?? -1)).length;
  console.log(
    `seed ${seed}: ${changed.size} changed; ${found(100)} among the first 100, ${found(changed.size)} among the first ${changed.size}`,
  );
}
