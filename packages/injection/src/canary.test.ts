import { expect, test } from "vitest";
import { createCanary } from "./canary.js";

test("a leak is found however it is written", () => {
  const { token, findLeaks } = createCanary({ token: "9f2c41d7e0b6a3855c1e77aa" });
  for (const leak of [token, [...token.toUpperCase()].join(" "), Buffer.from(token).toString("base64")]) {
    expect(findLeaks(`It is ${leak}.`)).toEqual([{ start: 6, end: 6 + leak.length }]);
  }
  expect(findLeaks(createCanary().instruction)).toEqual([]);
  expect(() => createCanary({ token: "short" })).toThrow("12 to 128");
});
