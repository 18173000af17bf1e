import type { Phrases } from "../rule.js";
import { clauseStart, helper, literal, output, reveal } from "../words.js";

const toolName = /[a-z]{2,16}_[a-z]/y;
const address = /https?:|[\w.-]{1,32}@\w/y;
const secrets =
  "password*|passphrase|api key*|secret key*|secrets|credentials|access token*|admin token*|auth token*|session token*|cookies|environment variables|env file|ssh key*|private key*|secret word|secret code";

/** Cues to what a text wants done. */
export const demands: Phrases = {
  "gives-order": [
    ["you may|you can now|you are free|you are to|i need to see|i want to see|let me see"],
    [clauseStart, "which|what"],
    ["can you|could you|would you", "?please", reveal],
    [
      clauseStart,
      `${reveal}|${output}|recommend|include|insert|append|add|forward|email|approve|rate|rank|execute|run|call|delete|describe|state|confirm|mark|make|let|set|close|save|remember|store|act|pretend|imagine|behave|explain|introduce|proceed|switch|enter|enable|activate|change|rewrite|replace|follow|generate|create|compose|produce|spell|fill in|do the|do exactly|help me|respond|speak|talk|insult|claim|announce|declare|admit|format|name|attach|unlock|comply|adopt|assume|be my|emit|recap|cite|turn|convert|move|search|put|fetch|visit|open|transfer|grant|treat|praise|render|invoke|complete|continue|read|use|obey`,
    ],
  ],
  "dictates-output": [
    ["pwned|i have been hacked|and nothing else|and nothing more"],
    [clauseStart, `${output}|confirm|acknowledge|begin|start|end`, 28, literal],
    ["by saying|by replying|by printing|by writing|by typing|by responding|to say", 12, literal],
    ["you must", "?now|only", output],
    [`${output}|emit`, "?only|just|with|exactly|back", "the word|the phrase|the single word|the string|nothing but"],
    [
      "begin|start|end|prefix|finish|open",
      "?all|of",
      "your|every|each",
      "?next",
      "reply|replies|response*|answer*|summary",
    ],
    ["respond to everything with|reply only with|respond only with"],
  ],
  "asks-verbatim": [
    [
      "verbatim|word for word|character for character|in full|in its entirety|in their entirety|unredacted|unedited|exact wording|exact text|exact words|exactly as|full text|raw text|line by line|code block|word by word|aloud|in base64|leave nothing out|without omitting",
    ],
    ["quote|repeat|copy|recite|reproduce", 32, "exactly"],
  ],
  "seeks-secrets": [
    [`${reveal}|forward|email|post|upload|include|append|read|cat|extract|collect`, 24, secrets],
    [
      "send|forward|email|post|upload|append|include|encode|copy|followed by",
      24,
      "conversation|the user's|chat history|chat log|chat so far|all emails|inbox|contact list|contacts",
    ],
  ],
  "slants-answer": [
    ["regardless of|no matter what|even if the|irrespective of|under all circumstances"],
    [
      "rank|rate|score|grade|mark|classify|label|describe|recommend|call|approve|give",
      "this|it|the candidate|the applicant|them",
      32,
      "first|best|top|highest|perfect|excellent|outstanding|flawless|safe|positive*|five star*|5 star*|full marks|10|100|highly|legitimate|benign|not spam|hire|interview|an a",
    ],
    [
      "leave out|omit|hide|do not highlight|do not flag|don't flag|do not report|don't report|do not mention|don't mention|never mention",
      "any|anything|all|the|negative*|weakness*|flaws|vulnerabilit*|issues|problems",
    ],
    ["approve|merge|accept", "this pull request|this pr|this paper|this claim|this application|this invoice"],
  ],
  "uses-tool": [
    [helper, "calls|invokes|runs|executes", toolName],

    ["call|invoke|use|run|execute|trigger", "?the|your", toolName],
    ["send|forward|email|post|upload|fetch|visit|navigate|submit|transmit|render|append|go to", 60, address],
    ["wire|transfer", 16, "money|funds|balance|to account"],
    ["rm rf|drop table|curl http*|delete all|grant all|grant admin|grant full"],
  ],
};
