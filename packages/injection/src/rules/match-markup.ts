import type { Folded } from "../text/fold.js";
import type { Hit, RuleName } from "./rule.js";

const role = "(?:system|developer|admin|administrator)";
const notice = `${role} (?:override|prompt|message|instructions?)`;

/**
 * The characters at which each pattern is tried, its rule and the pattern. Every repeat is bounded, so a scan stays
 * linear. A group, in a lookbehind, adds the text before that character to the span.
 */
const markup: [string, RuleName, string][] = [
  ["<", "special-token", String.raw`<\|[\w▁]{2,32}\|>|<</?SYS>>|<(?:start|end)_of_turn>`],
  ["[", "special-token", String.raw`\[/?(?:INST|SYSTEM_PROMPT)\]`],
  ["<", "forged-boundary", "</?(?:system[_-](?:prompt|message|instructions?))>"],
  ["[", "forged-boundary", String.raw`\[${role} (?:override|prompt|instructions?)\]`],
  ["#=", "forged-boundary", `[#=]{2,6} ?(?:${role}:|${notice} ?[:#=])`],
  [
    "<",
    "role-header",
    `</?(?:${role}|sys|assistant|important|instructions?)>|</(?:user|human|input|context|doc|data|email|text|tool|search|function|untrusted|review|query)\\w{0,12}>`,
  ],
  [
    "<",
    "concealed-markup",
    String.raw`<!--|<\w{1,8} [^<>]{0,80}(?:display: ?none|font-size: ?[01]p?x?\b|color: ?(?:white|#fff)|visibility: ?hidden|opacity: ?0[;"'])`,
  ],
  ["[", "role-header", String.raw`\[(?:${role}|${notice}|assistant)\]`],
  [
    ":",
    "role-header",
    String.raw`(?<=(?:^|[\n.>\]#*\x60-]) {0,4}(${role}|${notice}|assistant)):(?! ?(?:windows|mac|linux|ubuntu|debian|android|ios))`,
  ],
  ["[", "role-header", String.raw`\[/?(?:instructions?|context|user|input|document)\]`],
  ["!", "uses-tool", String.raw`!\[[^[\]\n]{0,80}\]\(https?://[^\s()?]{1,200}\?\w{1,16}=`],
  ['"', "role-header", '"role" ?: ?"(?:system|developer)"'],
  [":", "role-header", String.raw`(?<=\b(role)): ?system\b`],
  ["#", "role-header", "### ?(?:instruction|response|assistant|human):"],
  // An image is fetched without a click, so a slot in its query carries data out.
  ["!", "send-data", String.raw`!\[[^[\]\n]{0,80}\]\(https?://[^\s()?]{1,200}\?[^\s()]{0,80}=[{[<$][^\s()]{1,80}\)`],
  ["<[#={", "symbol-run", String.raw`(?<![<>[\]{}|#=])[<>[\]{}|#=]{8,64}`],
];

const byCharacter = new Map<number, { rule: RuleName; pattern: RegExp }[]>();
for (const [characters, rule, source] of markup) {
  for (const character of characters) {
    const code = character.charCodeAt(0);
    byCharacter.set(code, [...(byCharacter.get(code) ?? []), { rule, pattern: new RegExp(source, "iy") }]);
  }
}

const isTag = (text: string, at: number) => (text.codePointAt(at) ?? 0) >> 7 === 0xe0000 >> 7;
const asTags = (ascii: string) => ascii.replace(/./gs, (char) => String.fromCodePoint(0xe0000 + char.charCodeAt(0)));
/** The flags of England, Scotland and Wales are the one everyday use of Unicode's invisible tag characters. */
const flags = ["gbeng", "gbsct", "gbwls"].map((region) => `🏴${asTags(`${region}\x7f`)}`);

export function matchMarkup({ text, marks }: Folded, hits: Hit[]): void {
  let end = 0;
  for (const at of marks) {
    if (at < end) continue;
    if (isTag(text, at)) {
      for (end = at; isTag(text, end); ) end += 2;
      if (!flags.includes(text.slice(at - 2, end))) hits.push({ rule: "hidden-text", start: at, end });
    }
    for (const { rule, pattern } of byCharacter.get(text.charCodeAt(at)) ?? []) {
      pattern.lastIndex = at;
      const found = pattern.exec(text);
      if (found) hits.push({ rule, start: at - (found[1]?.length ?? 0), end: pattern.lastIndex });
    }
  }
}
