import { memoryDocuments } from "@x/core";
import { rowsOf, tableOf } from "@x/evaluator";
import { expect, test } from "vitest";
import { checkTable, createDatasets } from "./index.js";

const rows = (...cells: string[]) =>
  tableOf(cells.map((cell) => ({ text: cell.split("=")[0], expected: cell.split("=")[1] })));

async function open() {
  const datasets = createDatasets({ store: { documents: memoryDocuments() } });
  await datasets.add("d", rows("a=1", "b=2", "c=3"));
  const read = async (ref: string) =>
    (await datasets.get(ref)).records.map(({ place, values }) => `${place.row} ${values.text}=${values.expected}`);
  return { datasets, read };
}

test("each change is a version, and adding a source again undoes none", async () => {
  const { datasets, read } = await open();
  await datasets.correct("d", 1, { Expected: "9" });
  await datasets.remove("d", [2]);
  expect(await datasets.add("d", rows("a=1", "b=2", "C =3", "d=4", "d=4"))).toMatchObject({
    version: 4,
    added: 1,
    known: 4,
  });
  expect(await read("d")).toEqual(["1 a=9", "3 c=3", "4 d=4"]);
  expect(await read("d@1")).toEqual(["1 a=1", "2 b=2", "3 c=3"]);
  expect(await datasets.add("d", rows("a=9"))).toMatchObject({ version: 4, added: 0 });
});

test("writers that meet lose no row", async () => {
  const { datasets, read } = await open();
  await Promise.all(["x=1", "y=1", "x=1"].map((cell) => datasets.add("d", rows(cell))));
  expect((await read("d")).slice(3)).toEqual(["4 x=1", "5 y=1"]);
});

test("a row whose input is corrected keeps the key by which it is split and its looks are counted", async () => {
  const { datasets } = await open();
  await datasets.correct("d", 1, { text: "first" });
  await datasets.correct("d", 1, { text: "second" });
  const [before, after] = await Promise.all(
    ["d@1", "d"].map(async (ref) => rowsOf(await datasets.get(ref), { variables: ["text"] })[0]),
  );
  expect(after).toMatchObject({ input: { text: "second" }, key: before?.key });
});

test("mistakes are named, and change nothing", async () => {
  const { datasets } = await open();
  await expect(datasets.remove("d", [1, 7])).rejects.toThrow("no row 7");
  await expect(datasets.correct("d", 1, { expcted: "x" })).rejects.toThrow('no column "expcted"');
  await expect(datasets.add("d", tableOf([{ body: "x", expected: "1" }]))).rejects.toThrow('no column "text"');
  await expect(datasets.add("d", tableOf([{ text: "x", label: "1" }]))).rejects.toThrow("--expected");
  await expect(datasets.get("d@2")).rejects.toThrow("versions 1 to 1");
  await datasets.delete("d");
  expect([await datasets.list(), (await datasets.add("d", rows("a=1"))).added]).toEqual([[], 1]);
});

test("the check puts a mislabelled row first", () => {
  const many = (text: string) => Array.from({ length: 20 }, (_, n) => `${n} ${text}`);
  const { suspects } = checkTable(
    rows(...many("my card is late=card"), "where is my parcel=card", ...many("the parcel is lost=parcel")),
  );
  expect(suspects).toMatchObject([{ row: { input: { text: "where is my parcel" } }, suggested: "parcel" }]);
});
