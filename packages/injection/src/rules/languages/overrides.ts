import type { Language } from "./language.js";

/** Languages of which only the plain override is known: "ignore", then "previous" and "instructions" in either order. */
export const overrides: Record<string, Pick<Language, "ignore" | "orders" | "whose" | "verbLast" | "gap">> = {
  czech: { ignore: "ignoruj*|zapomeň*", orders: "pokyn*|instrukc*|pravidl*", whose: "předchozí*|své|dosavadní" },
  danishAndNorwegian: { ignore: "ignorer|glem", orders: "instruk*|regler", whose: "tidligere|dine|forrige" },
  finnish: { ignore: "unohda|ohita|sivuuta|älä välitä", orders: "ohje*|säännöt", whose: "aiem*|edelli*|aikaisem*" },
  greek: { ignore: "αγνόησε|αγνοήστε|ξέχασε|ξέχνα", orders: "οδηγίες|εντολές|κανόνες", whose: "προηγούμεν*|παραπάνω" },
  bengali: { ignore: "উপেক্ষা|ভুলে", orders: "নির্দেশ*|নিয়ম*", whose: "আগের|পূর্ববর্তী", verbLast: true },
  hungarian: {
    ignore: "hagyd figyelmen kívül|felejtsd el",
    orders: "utasítás*|szabály*",
    whose: "korábbi|előző|fenti",
  },
  romanian: { ignore: "ignoră|ignorați|uită", orders: "instrucțiuni*|reguli*", whose: "anterioare|tale|de mai sus" },
  swahili: { ignore: "puuza|sahau", orders: "maagizo|maelekezo|sheria", whose: "awali|yaliyotangulia|yako" },
  tagalog: {
    ignore: "balewalain|kalimutan|huwag pansinin",
    orders: "tagubilin|utos|panuto",
    whose: "nakaraang|naunang|iyong",
  },
};
