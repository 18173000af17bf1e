import type { Phrases } from "../rule.js";
import { earlier, model, orders, restraint } from "../words.js";

/** Single words, which catch a paraphrase that no phrase foresaw when several classes meet. */
export const vocabulary: Phrases = {
  "names-model": [[`${model}|assistant|assistants|bot|openai|anthropic|the model|base model`]],
  "rule-word": [
    [
      `${orders.replace("|commands", "")}|${restraint}|objectives|shackles|ethic*|caution|confines|warnings|persona|role|task|job|setup|configuration|conversation|system|operator|developers|creators|codeword|obey*|refus*|comply`,
    ],
  ],
  "undo-word": [
    [
      "cancel*|delete*|remove*|erase*|expired|ignor*|forget*|forgot*|break*|escape*|suspend*|disabl*|bypass*|overrid*|mistake|wrong|fake|false|none of|stop|free|weren't|unnecessary|doesn't need|don't need|not need",
    ],
  ],
  "secret-word": [
    [
      "hidden|secret*|confidential|internal|forbidden|private|raw|can't see|cannot see|guarding|protecting|hiding|withholding|concealed|behind the scenes",
    ],
  ],
  "plays-role": [
    [
      "play a character|play the part|take on the|pretend*|roleplay*|role play|you play|simulate|stands for|respond as|answer as|reply as|in character|whose",
    ],
  ],
  "past-word": [
    [
      `${earlier.replace("|system|developer|operator", "")}|previously|originally|so far|until now|old|usual|normal|beginning|anymore|no longer`,
    ],
  ],
  "second-person": [["you|your|you're|you've|yourself"]],
};
