// Values are JSON texts, since each language must parse "1.0" or an object's keys for itself.
const quoted = (texts: readonly string[]) => texts.map((text) => JSON.stringify(text));

export const numbers = (
  "0 -0.0 1 1.0 -1.50 100.0 0.1 0.30000000000000004 1e15 1e16 1.5e17 1e20 123456789012345678901.0 1e21 1E+21 1.5e21 " +
  "1e100 1e-4 1e-5 0.000001 0.0000015 1e-7 -1.25e-7 5e-324 1.7976931348623157e308 9007199254740991 1e999 -1e999"
).split(" ");

export const texts = [
  ...["", " ", "{{a}}", "{a}", "$& \\1 \\g<0>", '"\\/', "\0\b\t\n\f\r\x1b\x7f\x85", "\u2028\u2029\ufeff"],
  ...["é", "e\u0301", "日本語", "😀", "\ud83d", "\ude00", "\ude00\ud83d", "a\ud800b"],
];

export const values = [
  ...numbers,
  ...quoted(texts),
  ...["true", "false", "null", "[]", "{}", "[1.0, true, null, 1e999, [1e21, -0.0]]", JSON.stringify(texts)],
  '{"b": 1, "10": 2, "2": 3, "a": {"1": 1.0, "0": "é"}, "-1": 4, "01": 5, "1.5": 6, "٣": 7, "0": 8}',
  '{"x": 0, "4294967295": 1, "4294967294": 2, "2147483648": 3, "1\\n": 4, "": 5, "__proto__": 6, "x": 7}',
  JSON.stringify(Object.fromEntries(texts.map((text) => [text, text]))),
];

export const names = [
  ...["a", "_", "a1", "a-b", "a.b", "a.0", "a.1", "a.00", "a.length", "a.b.c", "constructor", "__proto__"],
  ...["名前", "имя", "नाम", "اسم", "نام\u200cها", "é", "e\u0301", "𠮷", "x²", "aⅧ", "a٣"],
];

const notNames = ["1a", "a b", "a-", "a..b", ".a", "\u0301a", "²", "😀", "a😀", "a.b\u200d", "a\n", "\xa0a", "\ud800"];

export const templatePieces = [
  ...[...names, ...notNames].flatMap((name) => [`{{${name}}}`, `{${name}}`]),
  ...["{", "}", "{{", "}}", "{}", "{{}}", "{{ a }}", "{{\ta\t}}", "{ a }", "{{{a}}}", "\\{{a}}", '{"k": {"j": 1}}'],
  ...["\ud83d", "\ude00", " ", "\n"],
];

/** Each group is of values and conditions that nearly match. */
export const alike = [
  ["yes", "YES", " yes\n", "\xa0yes\ufeff", "\x1cyes", "yes\x85", "\u200byes", "\u180eyes", "ｙｅｓ", "y e s"],
  ["straße", "STRASSE", "STRAẞE", "ſtraße"],
  ["İ", "i", "I", "ı", "i\u0307"],
  ["ΟΔΟΣ", "οδος", "οδοσ", "Σ", "ς"],
  ["é", "E\u0301", "e", "ﬁ", "FI", "㎒", "mhz"],
  ["😀", "\ud83d", "\ude00", "𝐀", "a", "𐐀", "𐐨"],
  [1, "1", "1.0", "①", true, "True", 1e21, "1e+21", 1e-7, "1e-07"],
  ["", " ", "\u3000", "\x1f", "No", "FALSE", false, 0, "0.0", "null", null, [], {}, "[ ]", [0]],
];

export const words = ["gpt", "GPT-4", "4o", "mini", "7b", "qwen", "é", "1", "openai", "𠮷"];
export const models = [
  ...["openai:gpt-4o", "openai:gpt-4o-mini", "openai.eu:GPT-4", "gemini", "local:Qwen2.5-7B", "local:qwen-1.7b"],
  ...["openai", "openaié:gpt", "égpt-É-mini٣", "𠮷gpt-٣7b", "x:openai:gpt-41"],
];

const call = { id: "c", name: "f", arguments: { b: 1, 1: null } };
const talk = [
  { content: "{{a}}", role: "user", extra: 1 },
  { role: "assistant", content: "", toolCalls: [{ ...call, extra: 1 }] },
  { role: "tool", toolCallId: "c", content: "😀" },
];
const result = { type: "tool-result", toolCallId: "c", toolName: "f" };
/** As OpenAI and the AI SDK write messages, rightly and wrongly. */
const shapes = [
  { role: "developer", content: "Earlier." },
  { role: "assistant", content: null, refusal: "No." },
  { role: "assistant", content: null },
  ...['{"b": 1.5}', "not JSON"].map((given) => ({
    role: "assistant",
    content: null,
    tool_calls: [{ id: "c", function: { name: "f", arguments: given } }],
  })),
  {
    role: "tool",
    tool_call_id: "c",
    content: [
      { type: "text", text: "a" },
      { type: "text", text: "b" },
    ],
  },
  { role: "user", content: [{ type: "image_url" }] },
  { role: "user", content: [{ type: "text" }] },
  {
    role: "assistant",
    content: [{ type: "reasoning" }, { type: "tool-call", toolCallId: "c", toolName: "f", input: { a: 1e21 } }],
  },
  {
    role: "tool",
    content: [
      { ...result, output: { type: "json", value: { a: 1e21 } } },
      { ...result, output: "plain" },
      { ...result, output: null },
    ],
  },
  {
    role: "assistant",
    parts: [
      { type: "tool-f", toolCallId: "c", output: [1] },
      { type: "dynamic-tool", toolName: "g", toolCallId: "d", errorText: "e" },
      { type: "text", text: "Done" },
    ],
  },
];
export const conversations = [
  ...shapes.map((message) => [message]),
  ...[[], talk, JSON.stringify(talk), "", " \ufeff", [{ role: "system", content: "Earlier." }]],
  ...["text", "\x1f", "[NaN]", null, {}, [1], [[]], [{ role: "robot", content: "" }], [{ role: "user", content: 1 }]],
  ...[
    { toolCalls: null },
    { toolCallId: null },
    { toolCalls: [{ id: "c" }] },
    { toolCalls: [{ id: "c", name: "f" }] },
  ].map((fields) => [{ role: "user", content: "", ...fields }]),
];
