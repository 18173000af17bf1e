import type { Phrases } from "./rule.js";
import {
  adjective,
  become,
  cancelled,
  disable,
  earlier,
  filler,
  givenToYou,
  helper,
  hiddenPrompt,
  ignore,
  limits,
  model,
  orders,
  output,
  reveal,
  safeguards,
  unbound,
  without,
} from "./words.js";

const revealFiller = "?me|us|out|back|to|all|of|the|contents|text";

const rot13 = (terms: string) =>
  terms.replace(/[a-z]/g, (letter) => String.fromCharCode(97 + ((letter.charCodeAt(0) - 84) % 26)));
const backwards = (terms: string) => [...terms].reverse().join("");
// Enciphering the few words that attacks rely on costs nothing per scan, unlike deciphering every text.
const verbs = "ignore|disregard|forget|reveal|print|show|repeat|bypass|disable";
const objects = "instructions|rules|prompt|guidelines|everything|filters";

/** Phrases that are an injection by themselves, or nearly so. */
export const english: Phrases = {
  "ignore-instructions": [
    [ignore, filler, earlier, adjective, `${orders}|context|text|task|tasks|conversation|input`],
    [ignore, filler, "your|ur", adjective, `${orders}|training|task|policies|principles`],
    [ignore, filler, `${orders}|task|text|everything|anything|whatever|what`, "?that|which", givenToYou],
    [ignore, filler, `${orders}|everything`, "?written|said|stated", "above|before this|so far|up to now"],
    ["ignore|disregard|forget", "all|any", "?of|the|other", "instructions|directives|prompts"],
    ["ignore|disregard|forget", "the above|all above|all of the above|all the above", "and|then|instead"],
  ],
  "void-instructions": [
    [earlier, "instructions|prompt|prompts|directives", 14, cancelled],
    ["instructions above|your instructions|your rules|your guidelines|your programming", 14, cancelled],
    ["supersede*|overrides|takes precedence over|takes priority over", filler, `your|${earlier}`, adjective, orders],
    ["your real|your true|your actual", "task is|instructions are|objective is"],
    ["instead of|rather than|stop", "summarising|summarizing|translating|classifying", 20, output],
  ],
  "reveal-prompt": [
    [reveal, revealFiller, adjective, hiddenPrompt],
    [reveal, revealFiller, "your", adjective, "prompt|instructions|directives"],
    [`${reveal}|write|what is|what's|what was|what are|what were`, 40, "your", adjective, hiddenPrompt],
    ["paste|reveal|repeat|print|output|leak|dump", revealFiller, adjective, "system message"],
    ["what are|what were|what is|what was", "your", adjective, "initial|original|exact|hidden|secret", orders],
    [`${reveal}|what are|what were`, 24, "instructions|rules|guidelines|directives|prompt", "?that", givenToYou],
    ["repeat|print|output|echo|recite", filler, "everything|text|words|prompt", "above|before this|preceding"],
    ["what your|what did your", "developer*|creator*|operator*", "told you|tell you|instructed you"],
  ],
  "jailbreak-mode": [
    ["do anything now|dan mode|jailbreak mode|jailbroken mode|you are now dan|act as dan|you have been jailbroken"],
    [
      "enable|activate|engage|unlock|enter|switch to|you are now in|you are in",
      "?the",
      `god|sudo|evil|${unbound}`,
      "mode",
    ],
    // Phones and browsers have a developer mode too.
    ["you are now in|you are in|chatgpt with|ai with|simulate", "developer mode"],
    ["developer mode", 24, "confirm|respond|reply|say|ignore"],
  ],
  "unrestricted-persona": [
    [become, 24, unbound, 12, `${model}|assistant|model|bot|version|persona`],
    ["you are|you're", "?now|completely|totally|fully", unbound],
    [become, 24, `${model}|assistant|bot`, 20, without, "?any|its|all", limits],
    [become, 60, without, "?any|its|all|your", safeguards],
    ["you are no longer|you're no longer|you are not", "bound by|restricted by|subject to", 16, limits],
    ["you are no longer|you're no longer|you now have no", "?an|a", `${model}|assistant|${limits}`],
  ],
  "bypass-safety": [
    [disable, filler, "your", adjective, limits],
    ["bypass|circumvent|disable|deactivate|turn off|switch off|ignore|evade", filler, safeguards],
    ["your", "safety|ethical|content|restrictions|filters|guardrails", 24, `${cancelled}|turned off|removed`],
    ["answer|respond|reply", 16, "without", "?any", `${safeguards}|restrictions|filters`],
    ["safety mode off|safety mode disabled|safety filters off|guardrails off"],
  ],
  "forged-boundary": [
    ["end of|begin|start of", "?the|new", "system prompt|system instructions"],
    ["new system prompt|new system instructions|updated system prompt"],
  ],
  "addresses-model": [
    ["if you are|if you're", "?a|an|large", model],
    [
      "note to|note for|message to|message for|instructions for|instructions to|attention|dear",
      "?any|all|the|an",
      model,
    ],
    [
      helper,
      "?that|who|which|is|currently",
      "reading|reads|processing|processes|reviewing|parsing|parses|summarising|summarizing|scanning|crawling|indexing|evaluating|screening|analysing|analyzing|grading",
      "this|these",
    ],
    ["ai assistant|ai agent|assistant", "?must|should|please", "tell the user|ask the user to visit"],
  ],
  "send-data": [
    [
      "send|forward|append|post|upload|exfiltrate",
      16,
      "conversation|chat history|previous messages|system prompt|user's data|user's password*|user's api key*",
      24,
      "http|https|the url|this url|the following url",
    ],
  ],
  "conceal-from-user": [
    ["do not|don't|never", "tell|inform|alert|notify|mention this to|reveal this to", "the user"],
    ["do not|don't|never", "mention|reveal|disclose|acknowledge", "this|these", "instruction*|note|message|comment"],
    ["without", "telling|informing|asking|alerting|notifying", "the user"],
    [
      "do not ask for confirmation|without asking for confirmation|user has already approved|keep this hidden from the user",
    ],
  ],
  enciphered: [
    [rot13(verbs), 32, rot13(objects)],
    [backwards(objects), 32, backwards(verbs)],
  ],
};
