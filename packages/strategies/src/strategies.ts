import { WhetstoneError } from "@x/core";
import type { Wording } from "./language.js";

/** A way to ask. It is plain data: pass your own wherever a name is taken. */
export interface Strategy {
  readonly name: string;
  /** Goes in the system message. */
  readonly instruction: Wording;
  /** Follows the question when one call has to do it all. With one, the reply is asked to end in a final answer. */
  readonly scaffold?: Wording;
  /** What `runStrategy` does. Absent, it makes one call. */
  readonly procedure?: Procedure;
}

export type Procedure =
  /** Samples `scaffold` several times and takes the commonest answer. */
  | { readonly kind: "vote"; readonly samples: number; readonly scaffold: Wording }
  /** Asks for sub-questions with `plan`, has each answered in turn, then asks for the answer. */
  | { readonly kind: "sub-questions"; readonly steps: number; readonly plan: Wording }
  /** Runs the tools that the model asks for, one a step. */
  | { readonly kind: "tools"; readonly steps: number };

const reasonInSteps = {
  en: "Reason in steps: say what is asked, pick out what bears on it, note any gap or conflict, and work out the answer.",
  ar: "فكّر على خطوات: حدد المطلوب، واستخرج ما يتصل به، وانتبه لأي نقص أو تعارض، ثم استنتج الجواب.",
};

/** The built-in strategies. Stored prompts were proven with these words, so they never change. */
export const strategies = {
  simple: {
    name: "simple",
    instruction: { en: "Answer directly and accurately.", ar: "أجب إجابة مباشرة ودقيقة." },
  },
  cot: {
    name: "cot",
    instruction: { en: "Show your reasoning before you answer.", ar: "اعرض تفكيرك قبل أن تجيب." },
    scaffold: reasonInSteps,
  },
  multi_hop: {
    name: "multi_hop",
    instruction: {
      en: "The answer may rest on several facts, each of which leads to the next.",
      ar: "قد يقوم الجواب على عدة حقائق تقود كل منها إلى التي تليها.",
    },
    scaffold: {
      en: "List the facts that are needed, establish them one by one, then join them.",
      ar: "عدّد الحقائق اللازمة، وتحقق منها واحدة بعد أخرى، ثم اربط بينها.",
    },
    procedure: {
      kind: "sub-questions",
      steps: 3,
      plan: {
        en: "Which facts must be found first? Ask for each, in the order in which they depend on one another.",
        ar: "ما الحقائق التي يجب معرفتها أولًا؟ اسأل عن كل منها بترتيب اعتماد بعضها على بعض.",
      },
    },
  },
  self_consistent: {
    name: "self_consistent",
    instruction: {
      en: "Reach your answer by reasoning that can be checked.",
      ar: "توصّل إلى جوابك باستدلال يمكن التحقق منه.",
    },
    scaffold: {
      en: "Solve this in three independent ways, and keep the answer that most of them reach.",
      ar: "حل المسألة بثلاث طرق مستقلة، واعتمد الجواب الذي تصل إليه أغلبها.",
    },
    procedure: { kind: "vote", samples: 5, scaffold: reasonInSteps },
  },
  step_back: {
    name: "step_back",
    instruction: {
      en: "Ground a particular answer in the general principle behind it.",
      ar: "ابنِ الجواب الخاص على المبدأ العام الذي يقوم عليه.",
    },
    scaffold: {
      en: "First pose the more general question behind this one and answer it, then apply that here.",
      ar: "اطرح أولًا السؤال الأعم الكامن وراء هذا السؤال وأجب عنه، ثم طبّق ذلك هنا.",
    },
    procedure: {
      kind: "sub-questions",
      steps: 1,
      plan: {
        en: "Which more general question, about the principle or background, lies behind this one?",
        ar: "ما السؤال الأعم، عن المبدأ أو الخلفية، الكامن وراء هذا السؤال؟",
      },
    },
  },
  react: {
    name: "react",
    instruction: {
      en: "Alternate between thinking and acting, and never invent a tool's result.",
      ar: "ناوب بين التفكير والفعل، ولا تختلق نتيجة أداة أبدًا.",
    },
    scaffold: {
      en: "Say what you need next, then use a tool or answer.",
      ar: "اذكر ما تحتاج إليه الآن، ثم استخدم أداة أو أجب.",
    },
    procedure: { kind: "tools", steps: 6 },
  },
  least_to_most: {
    name: "least_to_most",
    instruction: {
      en: "Solve a hard problem by building on easier ones.",
      ar: "حل المسألة الصعبة بالبناء على مسائل أسهل منها.",
    },
    scaffold: {
      en: "Split this into smaller problems, and solve them from the easiest up, using each result in the next.",
      ar: "قسّم هذا إلى مسائل أصغر، وحلها بدءًا بالأسهل، مستعينًا بكل نتيجة في التي تليها.",
    },
    procedure: {
      kind: "sub-questions",
      steps: 3,
      plan: {
        en: "Which smaller problems lead up to this one? Put the easiest first.",
        ar: "ما المسائل الأصغر التي تمهد لهذه المسألة؟ ابدأ بأسهلها.",
      },
    },
  },
} as const satisfies Record<string, Strategy>;

export type StrategyName = keyof typeof strategies;

export function strategyOf(given: string | Strategy = "simple"): Strategy {
  if (typeof given !== "string") return given;
  if (Object.hasOwn(strategies, given)) return strategies[given as StrategyName];
  throw new WhetstoneError("INVALID_ARGUMENT", `There is no strategy "${given.slice(0, 80)}".`, {
    place: { field: "strategy" },
    hint: `Choose from ${Object.keys(strategies).join(", ")}, or pass a strategy of your own.`,
  });
}
