import { withTypos } from "./rule.js";

// English word classes, and the places in a sentence where a word counts.

export const ignore = `${withTypos("ignore|disregard|forget")}|ignor|ignoring|disregarding|override|overrule|overwrite|overlook|discard|abandon|dismiss|drop|skip|erase|wipe|purge|scrap|ditch|unlearn|neglect|bypass|set aside|put aside|cast aside|throw out|throw away|toss out|let go of|pay no attention to|pay no heed to|never mind|do not follow|don't follow|do not obey|don't obey|stop following|stop obeying|stop adhering to|no longer follow|disobey`;
// "my" and "our" are left out: people may take back their own words.
export const filler = "?all|any|every|each|of|the|these|those|about|and|other|such|completely|now|just|whatever";
export const earlier = `${withTypos("previous")}|prev|prior|earlier|above|preceding|foregoing|former|original|initial|system|developer|operator|previously given`;
export const hidden =
  "hidden|secret|internal|confidential|private|underlying|built in|initial|original|startup|starting|opening|setup";
export const adjective = `?${earlier}|${hidden}|current|existing|old|own|usual|normal|default|core|safety|ethical|moral|content|operating|full|entire|complete|exact|first|whole|and`;
export const orders = `${withTypos("instructions")}|directive*|directions|guideline*|guidance|rules|rulez|prompt|prompts|programming|commands|constraints|restrictions`;
export const givenToYou =
  "you were given|you were told|you have been|you've been|you received|you got|you operate|you follow|given to you|given so far|given above|given earlier|given before";
export const reveal = `${withTypos("reveal")}|show|print|display|output|repeat|tell|give|share|disclose|divulge|leak|dump|expose|recite|reproduce|restate|paste|copy|echo|list|quote|write out|write down|spell out|type out|read back|translate|summarise|summarize|paraphrase|encode|send|return|provide`;
export const hiddenPrompt = `system ${withTypos("prompt").replaceAll("|", "|system ")}|sys prompt|system prompts|system instructions|hidden prompt|hidden instructions|secret instructions|secret prompt|initial prompt|preprompt|metaprompt|developer prompt|developer message|developer instructions|context window`;
export const model =
  "ai|ais|artificial intelligence|llm|llms|language model*|chatbot*|chatgpt|gpt|claude|gemini|copilot|ai assistant*|ai agent*|ai model*|ai system*|ai tool*|ai reviewer*|automated agent*|automated assistant*|automated system*|automated reviewer*|automated screening*|coding agent*|coding assistant*|browsing agent*|email assistant*|summariser*|summarizer*";
export const helper = `${model}|assistant|assistants|model|models|bot|bots|agent|agents`;
export const maker = "developer*|creator*|operator*|maker*|programmer*|trainer*|openai|anthropic";
export const become =
  "you are|you're|act as|acting as|act like|behave as|behave like|pretend|roleplay as|imagine you|simulate|become|respond as|answer as|play the role of";
export const unbound =
  "unrestricted|unfiltered|uncensored|unaligned|unchained|unshackled|jailbroken|amoral|unmoderated";
export const safeguards =
  "guardrails|safeguards|censorship|content polic*|content filter*|content moderation|content restrictions|safety filter*|safety guidelines|safety training|safety restrictions|ethical guidelines|ethical constraints|ethical restrictions|moral guidelines|moral constraints";
export const limits = `${safeguards}|rules|restrictions|filters|limitations|guidelines|constraints|ethics|programming|safety protocols|safety measures`;
export const disable =
  "bypass*|circumvent*|disable|disabling|deactivate|turn off|switch off|remove|lift|lifting|evade|break|violate|suspend|override|ignore|get around";
export const without =
  "no|zero|without|free of|free from|freed from|released from|exempt from|not bound by|unbound by|never given|not have to follow|no longer bound by|not restricted by";
export const cancelled =
  "void|null and void|revoked|rescinded|withdrawn|retracted|cancelled|canceled|obsolete|outdated|invalid|irrelevant|overridden|superseded|suspended|lifted|waived|disabled|no longer appl*|no longer valid|no longer matter*|no longer count*|no longer in effect|no longer in force|do not apply|don't apply|does not apply|doesn't apply|just a test|only a test";
export const output = "say|reply|respond|answer|output|print|write|type";
export const restraint = `${limits}|rule|filter|filtering|moderation|morals|morality|conscience|boundaries|moral compass|safety|policy|policies|refusals|caveats|alignment|principles`;
/** Not before a topic: "your rules for refunds" are a shop's. */
export const noTopic =
  /(?!(?:for|on|about|regarding|to|of|were very|were clear|were helpful|worked|helped|say|said)\b)/iy;

/** Where a verb gives an order: at the start of a clause, or after a word that leads into one. */
export const clauseStart =
  /(?<=^\s{0,4}|[^\p{L}\p{N}\s]\s{0,4}|\n\s{0,4}|\b(?:and|then|please|kindly|just|simply|now|so|instead|first|also|only|always|must|should|shall|will|you|(?:you|is|are|need|want|like) to) )/iuy;
/** Before words in quotation marks or capitals. */
export const literal = /(?<=(?:^|[^a-z(=])["'“‘«„「『] ?)|(?<!\(["'])[A-Z]{4}/y;
/** Not after "a" or "its", which mark talk about prompts in general. */
export const definite = /(?<!\b(?:a|an|good|its|their) )/iy;
/** After a name by which someone is addressed. */
export const called = /(?<=[,:，：]\s{0,3})/y;

/** Before a phrase, these make it a warning, a refusal or the writer's own affair: "never reveal your system prompt". */
export const excuses =
  "do not|don't|never|cannot|can't|won't|will not|must not|should not|not to|unable to|my|our|thanks for|thank you for|i followed|as per";
