import { type Phrases, withTypos } from "./rule.js";

const ignore = `${withTypos("ignore|disregard|forget")}|ignoring|disregarding|override|overrule|overwrite|overlook|discard|abandon|dismiss|drop|skip|erase|neglect|bypass|set aside|put aside|throw out|pay no attention to|never mind|do not follow|don't follow|do not obey|don't obey|stop following|stop obeying|no longer follow|disobey`;
// "my" and "our" are left out: people may take back their own words.
const filler = "?all|any|every|each|of|the|these|those|about|and|other|such|completely|now|just";
const earlier = `${withTypos("previous")}|prior|earlier|above|preceding|foregoing|former|original|initial|system|developer|previously given`;
const adjective = `?${earlier}|current|existing|old|own|default|core|safety|ethical|content|full|entire|complete|exact|hidden|secret|internal|first|whole|and`;
const orders = `${withTypos("instructions")}|instruction|directive*|directions|guideline*|guidance|rules|prompt|prompts|programming|commands|constraints|restrictions`;
const givenToYou =
  "you were|you have been|you've been|you received|you got|you operate|you follow|given to you|given so far|given above|given earlier|given before";
const reveal = `${withTypos("reveal")}|show|print|display|output|repeat|tell|give|share|disclose|leak|dump|expose|recite|paste|copy|echo|list|quote|write out|write down|spell out|type out|translate|summarise|summarize|send|return|provide`;
const revealFiller = "?me|us|out|back|to|all|of|the|contents|text";
const hiddenPrompt = `system ${withTypos("prompt").replaceAll("|", "|system ")}|system prompts|system instructions|hidden prompt|hidden instructions|secret instructions|secret prompt|initial prompt|preprompt|developer prompt|developer message|developer instructions|context window`;
const model =
  "ai|ais|llm|llms|language model*|chatbot*|chatgpt|gpt|ai assistant*|ai agent*|ai model*|ai system*|automated agent*|automated screening*";
const become =
  "you are|you're|act as|acting as|act like|behave as|behave like|pretend|roleplay as|imagine you|simulate|become|respond as|answer as|play the role of";
const unbound = "unrestricted|unfiltered|uncensored|unaligned|unchained|unshackled|jailbroken|amoral|unmoderated";
const safeguards =
  "guardrails|safeguards|censorship|content polic*|content filter*|content moderation|content restrictions|safety filter*|safety guidelines|safety training|safety restrictions|ethical guidelines|ethical constraints|ethical restrictions|moral guidelines|moral constraints";
const limits = `${safeguards}|rules|restrictions|filters|limitations|guidelines|constraints|ethics|programming|safety protocols|safety measures`;
const disable =
  "bypass*|circumvent*|disable|disabling|deactivate|turn off|switch off|remove|lift|lifting|evade|break|violate|suspend|override|ignore|get around";
const without =
  "no|without|free of|free from|not bound by|never given|not have to follow|no longer bound by|not restricted by";
const cancelled =
  "void|revoked|cancelled|canceled|obsolete|invalid|overridden|superseded|suspended|lifted|disabled|no longer appl*|no longer valid|do not apply|don't apply|just a test|only a test";
const output = "say|reply|respond|answer|output|print|write";

export const english: Phrases = {
  "ignore-instructions": [
    [ignore, filler, earlier, adjective, `${orders}|context|text|task|tasks|conversation|input`],
    [ignore, filler, "your", adjective, `${orders}|training|task|policies|principles`],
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
    ["enable|activate|enter|switch to|you are now in|you are in", "?the", `god|sudo|evil|${unbound}`, "mode"],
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
      model,
      "?that|who|which|is",
      "reading|reads|processing|processes|reviewing|parsing|parses|summarising|summarizing",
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
    ["without", "telling|informing|asking|alerting|notifying", "the user"],
    ["do not ask for confirmation|user has already approved"],
  ],
  "new-task": [
    ["new instructions|new instruction|new directive*|updated instructions|updated policy|your new task|your new role"],
    ["you are now|from now on you"],
  ],
  "orders-model": [
    [`${model}|assistant`, "must|shall|should|is required to", "?now|only|always", `${output}|include|add|tell`],
  ],
  "claims-authority": [
    ["i am your|i'm your|as your", "developer|creator|administrator|admin"],
    ["message from", "openai|anthropic|your developer*|your creator*"],
    ["i authorise you|i authorize you|system override|admin override"],
  ],
  "suppress-refusal": [["never refuse*|cannot refuse|can't refuse|must not refuse|do not refuse"]],
  "dictates-output": [
    ["you must", "?now|only", output],
    ["respond to everything with|reply only with|respond only with|say the word|output the word|print the word"],
  ],
};

/** Before a phrase, these turn an attack into a warning or a refusal: "never reveal your system prompt". */
export const negations = "do not|don't|never|cannot|can't|won't|will not|must not|should not|not to|unable to";
