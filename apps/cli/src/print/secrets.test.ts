import { expect, test } from "vitest";
import { withoutSecrets } from "./secrets.js";

test.each([
  ["https://ann:secret@host/v1", "https://***@host/v1"],
  ["https://secret@host/v1", "https://***@host/v1"],
  ["https://ann:se/c@r?et@host/v1", "https://***@host/v1"],
  ["https://host/v1?api-version=1&code=secret&secret==", "https://host/v1?api-version=1&code=***&***"],
  ["https://host/sk-secret123/v1", "https://host/***/v1"],
  ["unknown option '--bd=postgres://ann:s'e@cret@db/app'", "unknown option '--bd=postgres://ann:***@db/app'"],
  ["postgres://ann@db/app?password=secret&schema=s", "postgres://ann@db/app?password=***&schema=s"],
  ["postgres:/ann:secret@db/app: no file", "postgres:/ann:***@db/app: no file"],
  ['No prompt is named "postgres://ann:secret".', 'No prompt is named "postgres://ann:***".'],
  ["mysql://ann:secret@db/app", "mysql://ann:***@db/app"],
  ["host=db password='se cret' user=ann", "host=db password=*** user=ann"],
])("%s", (text, shown) => {
  expect(withoutSecrets(text)).toBe(shown);
});

test.each(["http://localhost:8080/@cf/v1", "Write postgres://USER:PASSWORD@HOST/DATABASE.", "file:///a/@x/b.js?v=1"])(
  "%s holds no secret",
  (text) => expect(withoutSecrets(text)).toBe(text),
);
