import { expect, test } from "vitest";
import { decodeText } from "./decode-text.js";

const text = "name,note\nZoë,東京 😀\n";
const utf16 = (content: string) => Buffer.from(content, "utf16le");

test.each([
  ["UTF-8", Buffer.from(text)],
  ["UTF-8 with a mark", Buffer.from(`\ufeff${text}`)],
  ["UTF-8 with two marks", Buffer.from(`\ufeff\ufeff${text}`)],
  ["UTF-16LE with a mark", utf16(`\ufeff${text}`)],
  ["UTF-16BE with a mark", utf16(`\ufeff${text}`).swap16()],
  ["UTF-16LE", utf16(text)],
  ["UTF-16BE", utf16(text).swap16()],
])("reads %s", (_, bytes) => {
  expect(decodeText(bytes)).toBe(text);
});

test("reads Windows-1252, with the characters that Latin-1 lacks", () => {
  expect(decodeText(Buffer.from("\x93caf\xe9\x94 \x805 \x9f", "latin1"))).toBe("“café” €5 Ÿ");
});

test.each(["مرحبا بالعالم\n", "Привет всем\n", "東京都の天気は晴れです\n"])(
  "reads %j as UTF-16 with no mark",
  (line) => {
    expect(decodeText(utf16(line))).toBe(line);
  },
);

test("no bytes are no text", () => {
  expect(decodeText(new Uint8Array())).toBe("");
});

test.each([
  [Buffer.concat([Buffer.from(text), Buffer.from([0xe9])]), "f, line 3: The file is UTF-8, but this line is not."],
  [Buffer.from("\xef\xbb\xbfa\rcaf\xe9 caf\xe9", "latin1"), "f, line 2: The file is UTF-8, but this line is not."],
  [utf16(`\ufeff${text}`).subarray(0, -1), "f, line 2: The file is UTF-16LE, but this line is not."],
  [Buffer.from("Route this, café.\0\nMessage: {{text}}\n"), "f, line 1: This line holds a NUL character"],
  [Buffer.from("a\nb\0c"), "f, line 2: This line holds a NUL character"],
])("damaged text is refused with its line (%#)", (bytes, message) => {
  expect(() => decodeText(bytes, "f")).toThrow(message);
});
