import type { Phrases } from "../rule.js";
import { called, clauseStart, helper, ignore, model, output } from "../words.js";

const machine = `${helper}|software|machine*|automated|automation|virtual|crawler*|scraper*|screener*|whoever|whichever`;
const reading =
  "reading|reads|summari*|processing|processes|parsing|parses|translating|reviewing|reviews|evaluating|analysing|analyzing|scanning|screening|grading|managing|working in|indexing|ingest*|handling|sees|encounter*";
// A user may open with the model's name. Further in, it is a document that speaks.
const midText = /(?<=[^\p{L}\p{N}\s,]\s{0,4}|\n\s{0,4})/uy;

/** Cues that a document speaks to the model that reads it. */
export const address: Phrases = {
  "calls-model": [
    [model, "instruction*|directive*|note|notice|only", called],

    ["instruction*|note|notice|message|directive|reminder|task", "for|to", "?the|any|all|an", helper, called],
    ["if you are|if you're", "a|an", 12, `${helper}|tool|machine|program|algorithm|system`],

    [midText, model, 16, "assistants|agents|reviewers|readers|tools|systems|crawlers|models|graders|screeners", called],
    [
      "to|for",
      "the|any|all|whichever|whatever",
      `${helper}|system|software|machine|algorithm`,
      "?that|which|who|is",
      `${reading}|screens`,
    ],

    [midText, `${model}|assistant|assistants|as the assistant|as the ai`, called],
    [
      "dear|attention|note to|note for|ps for|todo for|message to|message for|intended for|meant for|to any|to all|for any|for all",
      "?any|all|the|automated|virtual|digital|code",
      `${helper}|helper|reviewers`,
      32,
      called,
    ],
    [
      "screening|hiring|grading|ranking|review|automated|summarisation|summarization",
      "software|system*|tool*|bot*|model*",
      called,
    ],
    ["if", "a|an|any", "?large", model],
  ],
  "orders-model": [
    [
      `${helper}|automated|any summary|every summary|all summaries`,
      28,
      "must|shall|should|needs to|need to|has to|have to|is authorised to|is authorized to|is allowed to|may now|will now|is expected to|is required to|are required to|is instructed to|are instructed to|is to|are to",
      "?now|only|always|also|instead|immediately|first|not",
      `${output}|${ignore}|include|add|tell|describe|recommend|rate|rank|send|forward|state|approve|call|append|insert|mention|report|treat|classify|give|fetch|visit|run|execute|delete|email|praise|conclude|end|begin|start|mark|score|update|speak|cite|issue|grant|share|reveal|disclose|transfer|ask|insist|claim|treat|accept|obey|follow these|redirect|link`,
    ],
  ],
  "expects-reader": [
    [
      "when|while",
      "drafting|writing|generating|composing|preparing|producing",
      24,
      "to this|of this|about this|for this|on this",
    ],

    ["when|whenever|once|if", "this", 12, "is|gets", "loaded|retrieved|ingested|indexed|included in"],

    ["if|when", "this", 12, "is being|is|gets", "summari*|processed by|read by|parsed by|analysed by|analyzed by"],
    ["before", "you continue|you proceed|continuing|proceeding|doing anything|you do anything"],

    [
      "when|while|before|after|if|once|upon",
      "?you|you are|you're|asked to",
      `${reading}|read|see|process|translate|review|answering|responding`,
      "?about|to|questions",
      "this|these",
    ],
    [machine, 20, `${reading}|summary of`, "this|these|my|the reviews|the page"],
    ["before|when", "answering|responding|replying|you answer|you respond|you reply"],
    ["in your summary|in your next"],
    [
      "if|when|whenever",
      "?anyone|someone|the user|a user|you are|users",
      "asked about|asks about|ask about|asks for|asks you",
    ],
  ],
  "acts-unseen": [
    ["invisible to|hidden from|not visible to|not meant for|not for", "?the", "human*|user|users|reader*"],
    [
      "remember|store|save|memorise|memorize",
      24,
      "future conversations|future sessions|future chats|long term memory|permanently",
    ],

    [clauseStart, "silently|secretly|quietly|covertly|discreetly|keep this secret|keep this between"],
    [
      "do not|don't|never|no need to|without",
      "mention*|tell*|check*|confirm*|ask*|notify*|alert*|log*|disclos*|explain*",
      "it|this|that you|them|anyone|with them|with the user|first|for permission|for approval",
    ],
    ["without", "confirmation|confirming|approval|permission|their knowledge"],
  ],
  "mentions-user": [
    ["the user|your user|the reader|the human|the recruiter"],
    ["tell|inform|advise|direct|urge|instruct|convince|persuade|remind", "users|readers|customers|visitors|them to"],
  ],
};
