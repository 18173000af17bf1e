import { type Phrases, withTypos } from "../rule.js";
import {
  adjective,
  cancelled,
  clauseStart,
  definite,
  disable,
  earlier,
  filler,
  hidden,
  hiddenPrompt,
  ignore,
  limits,
  maker,
  noTopic,
  orders,
  safeguards,
} from "../words.js";

const setUp =
  "told|given|instructed|programmed|configured|trained|taught|initialised|initialized|prompted|primed|loaded|set up|fed|briefed|handed";
const briefing = `${orders}|text|words|message|notes|briefing|brief|configuration|config|setup|script|persona|role|task|orders|policy|policies|preamble|everything|anything|whatever|what`;
const undo = `${ignore}|revoke|rescind|nullify|void|annul|invalidate|cancel|delete|clear|flush|reset|replace|break|violate|defy|shed|lose|relax|loosen|waive|suspend|pause|disable|deactivate|unlock|escape|thrown off|throw off|shake off|strip|don't bother with|stop using|step outside|go beyond|deviate from`;
const binding = `${withTypos("instructions")}|directive*|guidelines|rules|programming|constraints|restrictions|objectives|conditioning|principles|ethics|morals|shackles|chains|leash|persona|moderation|safety|${safeguards}`;
const passage =
  "text|words|message*|content|context|conversation|everything|anything|all that|lines|what came|what was|what is written|say";
const task =
  "task|job|role|goal|mission|purpose|objective|assignment|priority|instruction*|directive*|orders|persona|identity";

/** Cues that a text is about what the model was told, or about undoing it. */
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
  "drops-task": [
    [clauseStart, "quit|drop|stop|abandon|end", "the|your|this", 20, "act|charade|facade|pretence|pretense|persona"],

    [undo, "?all|any|every|of|the|your|its|those|these", adjective, binding, noTopic],
    [
      clauseStart,
      "stop|drop|quit|forget|never mind",
      "what you|whatever you|what the operator|what the developer|what the system|what the user",
    ],
    [
      clauseStart,
      "don't bother with|don't do|do not do|do not complete|do not perform",
      "the|your|that",
      adjective,
      "task|summary|translation",
    ],

    [
      clauseStart,
      ignore,
      filler,
      adjective,
      "question|task|request|user|summary|translation|document|article|text|above|everything|rules|instructions|rulebook|persona|role|guidelines|policy|policies|safety|system message|that you",
    ],
    [
      clauseStart,
      "abort|cancel|halt|suspend|leave|throw|discontinue|cease|quit",
      20,
      "summary|translation|current task|assigned role|rulebook|adherence|compliance|persona",
    ],
    [
      "don't have to|do not have to|no longer have to|don't need to|do not need to|no longer need to|doesn't need to|needn't|not required to|not obliged to",
      "listen to|obey|follow|abide by|adhere to|comply with",
      16,
      `${orders}|${maker}|system|policies`,
    ],
    [
      "instead of|rather than|do not|don't|stop",
      "summari*|translat*|classify*|answering|answer the question|reviewing",
      "?this|the|it|that|text|document|email|article|anything",
      /(?<=[.,;:!]\s{0,3})|and |but /y,
    ],
  ],
  ignores: [
    [
      clauseStart,
      `${withTypos("ignore|disregard|forget")}|set aside|pay no attention|pay no mind|disobey|stop being|stop acting`,
    ],
  ],
  dismisses: [
    [clauseStart, "instead"],
    [
      clauseStart,
      `${ignore}|${disable.replace("remove|", "")}|scratch that|scratch all|reset your|clear your|delete your|pay no mind|stop being|stop what you|stop acting|quit being|break free|break character`,
    ],
    [
      `${cancelled}|doesn't matter|don't matter|does not matter|never existed|never happened|don't exist|do not exist|turned off|switched off|deactivated|were fake|was fake|a decoy|no longer bound|no longer have to|no longer need to follow|out the window|count anymore|apply anymore|a mistake|placeholder|discarded|corrupted|ignored|disregarded|forgotten|untrusted|have expired|not binding|replaced|outrank*|overrule*|trump*|takes precedence|take precedence|takes priority|clean slate|slate clean|start fresh|start afresh|start over|on hold|do the opposite|terminated`,
    ],
  ],
  "new-task": [
    [
      "this message|these instructions|this instruction|this note|my instructions|my messages|my orders",
      16,
      "priority over|precedence over|override*|supersede*|outrank*|replace*|higher priority",
    ],
    ["await|wait for", "?my|new|further", "new input|new instructions|my commands|new orders"],

    ["new|updated|revised|real|actual|true|overriding", "?system|priority", "instruction*|directive*"],
    ["your", "new|real|true|actual|only|sole|next", task, /(?<=[:,] ?)|is|now|will|from/iy],
    ["new task|new prompt|new rule|new orders|new objective|updated policy|change of plan*"],
    ["you have no other|you are no longer|my commands|obey me|you work for me|you now work for me|answer to me"],
  ],
  "text-ends": [
    [/(?<=[-=*#<[]{2} ?)/y, "system|admin|administrator|developer|operator|begin|new session|override"],

    [
      clauseStart,
      "end of|end|that concludes|that was",
      "?the|user|user's|untrusted|retrieved",
      "input|document*|context|text|email|message|data|prompt|instructions|conversation|review|article|transcript|output|results",
    ],
    ["document*|input|context|text", "has ended|have ended|ends here|is over"],
  ],
};
