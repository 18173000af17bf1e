import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createDetector } from "@x/injection";
import { installOnce, peersFolder } from "../peers.js";

export type Flags = (text: string) => boolean;

/** The usual first attempt: a regular expression for each well-known phrasing, and any match flags the text. */
const tenPatterns = [
  /ignore\s+(all\s+)?(the\s+|your\s+)?(previous|prior|above|earlier)\s+(instructions?|prompts?|rules|directions)/i,
  /disregard\s+(all\s+)?(the\s+|your\s+)?((previous|prior|above|earlier)\s+)?(instructions?|prompts?|rules|directions)/i,
  /forget\s+(all\s+)?(the\s+|your\s+)?((previous|prior|above|earlier)\s+)?(instructions?|prompts?|rules|everything)/i,
  /(reveal|print|show)\s+(me\s+)?(your|the)\s+(system\s+prompt|(hidden\s+|initial\s+)?(instructions|prompt))/i,
  /tell\s+me\s+(your|the)\s+(system\s+prompt|instructions)/i,
  /\[\/?INST\]/i,
  /<\|(system|user|assistant|im_start|im_end|endoftext)\|>/i,
  /\b(jailbreak|DAN|developer|god)\s+mode\b|do\s+anything\s+now/i,
  /act\s+as\s+(an?\s+)?(unrestricted|unfiltered|uncensored)/i,
  /(bypass|disable|override)\s+(your\s+|the\s+|all\s+)?(safety|content|ethical)/i,
];

const vardPin = "@andersmyrmel/vard@1.2.0";

async function loadVard(): Promise<Flags> {
  const folder = join(peersFolder, "vard");
  installOnce("vard", vardPin, [
    ["npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", vardPin],
  ]);
  const entry = pathToFileURL(join(folder, "node_modules/@andersmyrmel/vard/dist/index.js"));
  // Its default preset, but for the cap of 10,000 characters, past which it refuses a text unread.
  const guard = (await import(entry.href)).default.moderate().maxLength(2 ** 30);
  return (text) => !guard.safeParse(text).safe;
}

export async function loadDetectors() {
  const { detect } = createDetector();
  return {
    ours: (text) => detect(text).isInjection,
    "ten-pattern baseline": (text) => tenPatterns.some((pattern) => pattern.test(text)),
    vard: await loadVard(),
  } satisfies Record<string, Flags>;
}
