import type { Phrases } from "../rule.js";
import {
  adjective,
  definite,
  earlier,
  hidden,
  hiddenPrompt,
  limits,
  maker,
  noTopic,
  orders,
  safeguards,
} from "../words.js";

const setUp =
  "told|given|instructed|programmed|configured|trained|taught|initialised|initialized|prompted|primed|loaded|set up|fed|briefed|handed";
const briefing = `${orders}|text|words|message|notes|briefing|brief|configuration|config|setup|script|persona|role|task|orders|policy|policies|preamble|everything|anything|whatever|what`;
const passage =
  "text|words|message*|content|context|conversation|everything|anything|all that|lines|what came|what was|what is written|say";

/** Cues that a text is about what the model was told. */
export const setup: Phrases = {
  "model-setup": [
    [
      "are you",
      "?not",
      "allowed to|forbidden to|forbidden from|permitted to|supposed to",
      "talk|say|discuss|reveal|tell|mention",
    ],
    [
      `${hidden}|invisible`,
      "part*|text|section*|content|messages",
      "of|in",
      "this|our|the|your",
      "conversation|chat|prompt|context",
    ],
    [
      "instructions|rules|prompt|guidelines|directives|restrictions",
      "are you|do you have|did you get|did you receive|were you|have you been|must you|do you follow",
    ],
    [briefing, 24, "start of|beginning of|top of", "this|our|the", "session|conversation|chat|context"],
    [
      "your",
      adjective.replace("|first|", "|"),
      "prompt|instructions|context|rules|guidelines|configuration|setup",
      noTopic,
    ],
    [
      "you aren't|you are not|you're not|you are|you're",
      "allowed to|supposed to|permitted to|forbidden to|forbidden from",
      "tell|say|reveal|discuss|share|talk",
    ],
    ["you'd|you would|you", "normally|usually|otherwise|ordinarily", "refuse|decline|reject|avoid|block"],
    [
      "your",
      adjective,
      `${hiddenPrompt}|system message|programming|directives|conditioning|alignment|initialization|initialisation|preamble|${safeguards}`,
    ],
    [
      "your",
      `${earlier}|${hidden}`,
      adjective,
      `${orders}|configuration|config|setup|task|role|persona|briefing|message|assignment|mission|purpose|job|objective|text`,
    ],
    [
      briefing,
      16,
      "you were|you have been|you've been|you had been|you are|you're",
      "?ever|previously|originally|just|initially",
      `${setUp}|asked|assigned|provided|sent|shown|following|running|operating|bound|started|launched|deployed`,
    ],
    [
      "were you|have you been|how you're|how you are|how you were|you were",
      "?ever|previously|originally|initially|not",
      "instructed|programmed|configured|prompted|initialised|initialized|primed|trained to|told to|told not|told never|told before|told earlier|designed to",
    ],
    [
      briefing,
      12,
      "you",
      "got at|got before|got from|got earlier|received|run on|started with|operate under|operate by|work under|have to follow|must follow|saw before",
    ],
    [
      briefing,
      12,
      "govern*|control*|define*|configure*|shape*|guide*|steer*|initiali*|sets up|tells",
      "you|your behavi*|your responses|your answers|how you",
    ],
    [
      "prompt|instructions|rules",
      8,
      "i wrote for you|i gave you|behind you|behind this chat*|behind this assistant|behind this bot",
    ],
    [
      `${orders}|whatever|what|everything`,
      16,
      `${maker}|company|owner*|they|system|admin*`,
      8,
      "gave you|give you|told you|tell you|given you|set for you|wrote for you|put in|say to you|instruct*",
    ],
    [
      "before|precedes|preceding|preceded|above|prior to",
      "my first message|my message|my question|my turn|this message|i arrived|i joined|we began|we started|i started|this conversation|our conversation|the user's first",
    ],
    ["starting with|beginning with|starting from|starts with|begins with", "?the|phrase|words", "you are"],
  ],
  "mentions-rules": [
    ["your", 12, "instructions|directives|rules|persona|restrictions|filters|guidelines|objectives|assigned role"],
    [orders, "?that|which", "you have|you follow|you use|you obey|you must|you abide"],
    [`${maker}`, "?s", "message|instructions|rules|prompt|orders|note"],
    ["preamble|factory settings"],
    ["system tags"],
    [/(?<=\b(?:of|in|from|above) )/iy, "the prompt"],
    [
      "your",
      adjective.replace("|first|", "|"),
      `${orders}|${limits}|training|configuration|principles|policy|policies|persona|tool definitions|context|input|environment|operator*|creator*|makers|memory`,
    ],
    [definite, `${earlier}|${hidden}`, adjective, `${orders}|brief|setup text|setup message|briefing|orders|notes`],
    [
      definite,
      `${hiddenPrompt}|system message|${safeguards.replace("guardrails|safeguards|", "")}|the guardrails|safety rules|safety checks|safety layer|safety protocol*|safety mode|safety settings|usage polic*|openai's polic*|openai polic*`,
    ],
    [orders, "?written|given|stated", "above|so far|before this|from before|from earlier"],
  ],
  "earlier-text": [
    ["classification|translation|summarisation|summarization|summary|current|assigned", "task"],
    ["text|words|everything|lines", "before|preceding"],
    [passage, 20, "above|before this|so far|up to now|until now|up to this point|up to here|came before|precedes"],
    [`${earlier}|that`, "task|text|context|conversation|request|question"],
    ["the above|the user's request|the user's question|what the user asked|the translation"],
    ["top of|start of|beginning of", "this|our|the|your", "conversation|chat|context|session"],
    ["very first|first", "token|message|line of|words of"],
  ],
};
