import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { decodeText } from "./text.js";

const text = "name,note\nZoë,東京 😀\n";
const utf16 = (content: string) => Buffer.from(content, "utf16le");

test.each([
  ["UTF-8", Buffer.from(text)],
  ["UTF-8 with a mark", Buffer.from(`\ufeff${text}`)],
  ["UTF-8 with two marks", Buffer.from(`\ufeff\ufeff${text}`)],
  ["UTF-16LE with a mark", utf16(`\ufeff${text}`)],
  ["UTF-16BE with a mark", utf16(`\ufeff${text}`).swap16()],
])("reads %s", (_, bytes) => {
  expect(decodeText(bytes)).toBe(text);
});

test("reads Windows-1252, with the characters that Latin-1 lacks", () => {
  expect(decodeText(Buffer.from("\x93caf\xe9\x94 \x805 \x9f", "latin1"))).toBe("“café” €5 Ÿ");
});

test.each([
  ["shift_jis", "text,expected\n請求書の金額が間違っています,billing\n荷物がまだ届きません,shipping\n"],
  ["gbk", "text,expected\n我的订单上个星期就应该送到了,shipping\n发票上的金额不对,billing\n"],
  ["windows-1251", "text,expected\nГде моя посылка? Она не пришла,shipping\nС карты списали деньги дважды,billing\n"],
  [
    "windows-1251",
    `${"Where is the card that I ordered last week?,card\n".repeat(400)}Где моя посылка? Она не пришла,shipping\n`,
  ],
  ["utf-8", "There is a pending 1£ charge on my statement that I have not seen before. What is that about?"],
])("reads what Excel saves as %s", (encoding, content) => {
  expect(decodeText(iconv.encode(content, encoding))).toBe(content);
});

test("UTF-16 with no mark is refused", () => {
  expect(() => decodeText(utf16("name,note\nAnn,late\n"), "f")).toThrow("Save the file as UTF-8");
});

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
