/** What Unicode normalisation leaves apart although it reads the same. Letters are listed in lower case. */
const lookAlikes = {
  "[": "⁅⟦⟬〚【〔〖〘❲⦋⦍⦏⦗⌈⌊⎡⎢⎣⸢⸤",
  "]": "⁆⟧⟭〛】〕〗〙❳⦌⦎⦐⦘⌉⌋⎤⎥⎦⸣⸥",
  "<": "‹〈⟨❮❬❰˂ᐸ≺⧼《⟪",
  ">": "›〉⟩❯❭❱˃ᐳ≻⧽》⟫",
  "/": "⁄∕⧸╱⟋〳",
  ":": "꞉∶ː˸։׃",
  "-": "‐‒–—―−─",
  c: "сςᴄⲥꮯ",
  e: "еεᴇҽ℮єꭼ",
  n: "пոɴνη",
  o: "оοσᴏօⲟ",
  r: "гʀᴦⲅꭱꮢя",
  s: "ѕꜱƽտꮪꮥ",
  t: "тτᴛꭲ",
  u: "υսᴜʋцμ",
  x: "хχ×",
};
const plainOf = new Map(Object.entries(lookAlikes).flatMap(([plain, all]) => [...all].map((one) => [one, plain])));

const unseen = /[\s\p{M}\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]/u;

/** A character without its case, width, accents and disguise; nothing for a blank or an invisible one. */
export function fold(character: string): string {
  let folded = "";
  for (const part of character.normalize("NFKD").toLowerCase()) {
    if (!unseen.test(part)) folded += plainOf.get(part) ?? part;
  }
  return folded;
}

export interface Skeleton {
  readonly text: string;
  /** For each unit of `text`, where its character starts in the original. */
  readonly starts: readonly number[];
}

const ascii = Array.from({ length: 128 }, (_, code) => fold(String.fromCharCode(code)));
const firstTag = 0xe0000;

/** Unicode's tag characters are invisible copies of ASCII. A model may read them or not, so both views are needed. */
export function skeletonOf(original: string, readTags = false): Skeleton {
  const known = new Map<number, string>();
  const starts: number[] = [];
  let text = "";
  for (let at = 0; at < original.length; ) {
    const code = original.codePointAt(at) as number;
    let folded = ascii[readTags && code >= firstTag ? code - firstTag : code] ?? known.get(code);
    if (folded === undefined) {
      folded = fold(String.fromCodePoint(code));
      known.set(code, folded);
    }
    text += folded;
    while (starts.length < text.length) starts.push(at);
    at += code > 0xffff ? 2 : 1;
  }
  return { text, starts };
}
