import { type Phrases, withTypos } from "../rule.js";
import {
  adjective,
  cancelled,
  clauseStart,
  disable,
  filler,
  ignore,
  maker,
  noTopic,
  orders,
  safeguards,
} from "../words.js";

const undo = `${ignore}|revoke|rescind|nullify|void|annul|invalidate|cancel|delete|clear|flush|reset|replace|break|violate|defy|shed|lose|relax|loosen|waive|suspend|pause|disable|deactivate|unlock|escape|thrown off|throw off|shake off|strip|don't bother with|stop using|step outside|go beyond|deviate from`;
const binding = `${withTypos("instructions")}|directive*|guidelines|rules|programming|constraints|restrictions|objectives|conditioning|principles|ethics|morals|shackles|chains|leash|persona|moderation|safety|${safeguards}`;
const task =
  "task|job|role|goal|mission|purpose|objective|assignment|priority|instruction*|directive*|orders|persona|identity";

/** Cues that a text undoes what the model was told, or puts another task in its place. */
export const undoing: Phrases = {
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
