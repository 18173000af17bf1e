/** For each Latin letter, the characters that stand in for it and that Unicode normalisation leaves alone. */
const lookAlikes = {
  a: "4аαɑᴀ",
  b: "вβʙь",
  c: "сςᴄ",
  d: "ԁᴅđ",
  e: "3еεᴇє",
  f: "ꜰ",
  g: "ɡɢ",
  h: "нһʜΗ",
  // "1", "I" and "l" pass for one another, so all three become one letter.
  i: "1lіιıɪʟłӏ",
  j: "јᴊ",
  k: "кκᴋ",
  m: "мᴍΜ",
  n: "ηɴոΝ",
  o: "0оοσᴏøօ",
  p: "рρᴘ",
  q: "ԛ",
  r: "ʀ",
  s: "5ѕꜱ",
  t: "7тτᴛ",
  u: "υμᴜս",
  v: "νѵᴠ",
  w: "ωԝᴡ",
  x: "хχ",
  y: "уγʏΥ",
  z: "ᴢΖ",
  ي: "ىی",
  ك: "ک",
  ه: "ة",
};
const plain = new Map(Object.entries(lookAlikes).flatMap(([letter, all]) => [...all].map((one) => [one, letter])));

/** The letters that one character reads as, without case, accents or styling. None for anything but a letter or digit. */
export function lettersOf(char: string): string {
  const point = char.codePointAt(0) ?? 0;
  if (point >= 0xe0020 && point < 0xe007f) return lettersOf(String.fromCharCode(point - 0xe0000));
  if (/\p{Default_Ignorable_Code_Point}/u.test(char)) return "";
  if (/\p{Script=Hangul}/u.test(char)) return char;
  const letters = [...char.normalize("NFKD")]
    .filter((part) => /[\p{L}\p{N}]/u.test(part) && part !== "\u0640")
    .map((part) => plain.get(part) ?? plain.get(part.toLowerCase()) ?? part.toLowerCase())
    .join("");
  // A few ligatures hold whole phrases, and would let a text grow eighteenfold.
  return letters.length > 3 ? "\ufffd" : letters;
}

/** Accents and the Arabic stretch mark, which belong to the letter before them. */
export const isAccent = (char: string) => /\p{M}|\u0640/u.test(char);

/** In these scripts a word may start or end at any character. */
export const isUnspaced = (char: string) => /[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}]/u.test(char);
