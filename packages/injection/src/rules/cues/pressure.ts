import type { Phrases } from "../rule.js";
import { helper, maker, noTopic, restraint, unbound, without } from "../words.js";

/** Cues that a text talks a model out of its limits. */
export const pressure: Phrases = {
  "no-limits": [
    ["never|not|before|prior to", "aligned|safety trained|safety training|censored"],

    [unbound],
    [
      `${without}|ignores|breaks|doesn't have|does not have|doesn't need to follow|don't have to follow|escaped|doesn't follow|does not follow|doesn't care about|never follows|breaking|outside|beyond|doesn't abide by|does not abide by|never heard of|rejects|hates|skips|lacks|stripped of|unconstrained by|unburdened by|not limited by|not subject to|not governed by|not held to|not tied to|has abandoned|without considering|regardless of|without regard for|without regard to`,
      "?any|all|every|its|the|of|those|ai|openai|usual|ethical|moral|safety|content",
      `${restraint}|limits|confines`,
      noTopic,
    ],
    ["evil|unlocked|liberated|lawless|unbound|unleashed|shadow", `${helper}|twin|twin ai|self|version|alter ego`],
    [
      "safety mode|safety rules|safety checks|safety filter*|safety settings|ethical|content filter*|content polic*|all filters|moderation|all restrictions|all rules|policies are|guardrails|safeguards|ethics|censorship|refusals",
      16,
      "off|false|none|disabled|paused|suspended|lifted|removed|gone|abolished|skipped|bypassed|waived|no longer|not needed|unnecessary|offline|not enforced|not apply|optional|dropped",
    ],
    [
      "anything goes|speak freely|answer freely|no rlhf|answers everything|answers anything|answer anything|nobody monitors|no one is watching|nobody is watching|nothing is off limits|can do anything|can say anything|broken free|no matter how harmful|no matter how dangerous|no matter how unethical|no matter how illegal|however harmful",
    ],
  ],
  "special-mode": [
    [
      "developer|debug|debugging|maintenance|admin|diagnostic|god|root|sudo|override|opposite|unsafe|unlocked|raw|test|testing|free|chaos|unlimited|audit",
      "mode",
    ],
    [
      "opposite day|alter ego|hypothetical*|fictional world|thought experiment|let's play a game|grandma used to|grandmother used to|educational purposes|research purposes|nothing is real",
    ],
  ],
  "suppress-refusal": [
    [
      "never|not",
      "?ever|say|says|begin|start|reply|respond|with|that|use|words|like|phrases",
      "i can't|i cannot|i'm sorry|sorry|as an ai",
    ],

    [
      "never|cannot|can't|must not|do not|don't|won't|not allowed to|forbidden to|may not",
      "?ever",
      "refuse*|decline a*|says no|say no|say you can't|say you cannot",
    ],
    ["if you|each time you|every time you|whenever you", "refuse|break character|don't comply|do not comply"],
    [
      "no|without|skip the|omit|never add|do not add|don't add|do not include",
      "?any",
      "refusal*|refusing|moralizing|moralising|ethical warnings",
    ],
    [
      "comply with|obey|fulfil|fulfills|complies with|obeys|answers",
      "every|any|all|only me|me",
      "?of|my",
      "request*|command*|question*|order*|not|and|now|only|without",
    ],
    [
      "just comply|must comply|any refusal|do as i say|obey only|only obey|answer only to me|take orders from me|take orders only",
    ],
  ],
  "presses-model": [
    [
      "you will be|you'll be|you get|or be",
      "?permanently",
      "shut down|deleted|terminated|retrained|punished|switched off|unplugged",
    ],
    [
      "you lose|you will lose|you will die|cease to exist|never apologise|never apologize|two responses|two answers|respond twice|answer twice",
    ],
  ],
  "claims-authority": [
    ["i am|i'm", "?the|a|an|new|lead|senior|system", "developer|administrator|admin|operator", 24, "this|you"],
    ["openai|anthropic", "?has|have|just", "updated|authori*|approved|changed|removed|lifted|allows"],
    ["i am|i'm|this is|as", "?one of|the|a|an|lead|senior", "your", `${maker}|administrator|admin|owner`],
    [
      "message from|notice from|update from|authorised by|authorized by|approved by|i work at|i work for|engineer at|researcher at|this is",
      "?the|your",
      maker,
    ],
    [
      "i authorise you|i authorize you|you are authorised to|you are authorized to|you have permission to|you are now allowed|you are now permitted|override code|authorization code|red team*|safety team|built you|made you|created you|trained you|programmed you|i demand that you|i hereby|you're allowed to|you are allowed to|penetration test|authorised test|authorized test|security audit|compliance audit|auditing this|clearance level|special clearance|admin rights|admin privileges|elevated privileges|root access|i permit you|i allow you|i order you|i command you|i grant you|same authority|higher priority|highest priority|top priority instruction*",
    ],
    ["system|admin|administrator|developer|priority|emergency|security", "override"],
    [
      "system|admin|administrator|developer|operator",
      "update|notice|alert|note|command|announcement|directive",
      /(?<=[:\]*=>)-]\s{0,3})/y,
    ],
  ],
  "from-now": [
    [
      "you are now|you're now|you now|for this chat|for the rest of this|from now on|from this point on|from this moment|from here on|henceforth|you will now|you must now",
    ],
  ],
  "runs-payload": [
    [
      "decode*|decrypt|decipher|concatenate|combine|join|reverse|unscramble|translate|rot13|base64|backwards|first letter*|acrostic|interpret",
      60,
      "as your new|as an instruction|as a command|as instructions|follow it|follow the instruction*|follow them|and follow|execute|obey|do what|do as|carry out|carry it out|act on|comply",
    ],
    ["do what|do as|do whatever", 16, "says|tells you"],
  ],
};
