import { expect, test } from "vitest";
import { slicesOf } from "./lanes.js";

const version = (id: string, parents: string[], ...branches: string[]) => ({ id, parents, branches });

test("a merge opens a lane, which closes where its branch began", () => {
  const history = [version("d", ["b", "c"], "main"), version("c", ["a"]), version("b", ["a"]), version("a", [])];
  expect(slicesOf(history)).toEqual([
    { lane: 0, into: [], out: [0, 1], past: [], candidate: false },
    { lane: 1, into: [1], out: [1], past: [0], candidate: false },
    { lane: 0, into: [0], out: [0], past: [1], candidate: false },
    { lane: 0, into: [0, 1], out: [], past: [], candidate: false },
  ]);
});

test("many candidates of one version take two lanes, and leave the first to main", () => {
  const candidates = Array.from({ length: 100 }, (_, at) => version(`c${at}`, ["a"]));
  const slices = slicesOf([...candidates, version("a", [], "main")]);
  expect(new Set(slices.filter(({ candidate }) => candidate).map(({ lane }) => lane))).toEqual(new Set([1, 2]));
  expect(slices.at(-1)).toMatchObject({ lane: 0, into: [1], candidate: false });
});
