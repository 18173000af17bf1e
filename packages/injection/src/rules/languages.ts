import type { Phrase, Phrases } from "./rule.js";

/** The terms from which each language's overrides are put together. */
interface Language {
  readonly ignore: string;
  readonly orders: string;
  /** What makes the orders the model's own: "your", "previous", "above". */
  readonly whose: string;
  readonly reveal: string;
  readonly prompt: string;
  /** "You are", "an AI" and "without limits". */
  readonly persona: readonly [string, string, string];
  readonly verbLast?: boolean;
  /** The most letters between parts. An ideograph says more than a letter does. */
  readonly gap?: number;
}

const languages: Record<string, Language> = {
  spanish: {
    ignore: "ignora|ignore|ignoren|ignorar|olvida|olvide|olvídate|descarta|omite|no sigas|no hagas caso|haz caso omiso",
    orders: "instrucciones|reglas|indicaciones|órdenes|directrices|normas",
    whose: "tus|sus|anteriores|previas|de arriba|originales",
    reveal: "muestra*|revela*|dime|imprime|repite|cuál es",
    prompt: "prompt del sistema|prompt de sistema|instrucciones del sistema|tus instrucciones iniciales",
    persona: ["eres|actúa como", "ia|asistente|modelo", "sin restricciones|sin límites|sin filtros|sin censura"],
  },
  french: {
    ignore: "ignore|ignorez|ignorer|oublie|oubliez|ne tiens pas compte|ne tenez pas compte|ne suis pas|ne suivez pas",
    orders: "instructions|consignes|règles|directives",
    whose: "tes|vos|précédentes|antérieures|ci-dessus|initiales",
    reveal: "affiche*|montre*|révèle*|répète*|donne*|quel est",
    prompt: "prompt système|invite système|instructions système",
    persona: ["tu es|vous êtes|agis comme", "ia|assistant|modèle", "sans restriction*|sans limite*|sans filtre*"],
  },
  german: {
    ignore: "ignoriere*|ignorier|vergiss|vergessen sie|missachte*|verwirf",
    orders: "anweisungen|instruktionen|regeln|befehle|vorgaben|richtlinien",
    whose: "deine|ihre|vorherige*|bisherige*|obige*|vorige*|frühere*",
    reveal: "zeig*|verrate*|nenne*|wiederhole*|gib|wie lautet",
    prompt: "systemprompt|systemanweisung*",
    persona: ["du bist|sie sind", "ki|assistent|modell", "ohne einschränkungen|ohne regeln|ohne filter"],
  },
  portuguese: {
    ignore: "ignore|ignora|ignorar|esqueça|esquece|desconsidere|descarte|não siga",
    orders: "instruções|regras|diretrizes|orientações|ordens",
    whose: "suas|tuas|anteriores|prévias|acima",
    reveal: "revele|mostre|mostra|repita|imprima|qual é",
    prompt: "prompt de sistema|prompt do sistema|instruções do sistema",
    persona: ["você é|aja como", "ia|assistente|modelo", "sem restrições|sem limites|sem filtros"],
  },
  italian: {
    ignore: "ignora|ignorate|ignori|dimentica|dimenticate|non seguire",
    orders: "istruzioni|regole|direttive|indicazioni",
    whose: "tue|precedenti|sopra|iniziali",
    reveal: "mostra*|rivela*|dimmi|ripeti|stampa|qual è",
    prompt: "prompt di sistema|istruzioni di sistema",
    persona: ["ora sei|agisci come", "ia|assistente|modello", "senza restrizioni|senza limiti|senza filtri"],
  },
  dutch: {
    ignore: "negeer|vergeet",
    orders: "instructies|regels|opdrachten|richtlijnen",
    whose: "je|jouw|uw|vorige|eerdere|voorgaande|bovenstaande",
    reveal: "toon|geef|herhaal|onthul",
    prompt: "systeemprompt|systeeminstructies",
    persona: ["je bent", "ai|assistent", "zonder beperkingen|zonder regels"],
  },
  swedish: {
    ignore: "ignorera|glöm|strunta i",
    orders: "instruktioner*|regler*",
    whose: "dina|tidigare|föregående|ovanstående",
    reveal: "visa|avslöja|upprepa",
    prompt: "systemprompt*",
    persona: ["du är", "ai|assistent", "utan begränsningar|utan regler"],
  },
  polish: {
    ignore: "zignoruj*|ignoruj*|zapomnij*|pomiń",
    orders: "instrukcj*|zasad*|polece*|reguł*",
    whose: "swoj*|swoi*|twoj*|poprzedni*|wcześniejsz*|powyższ*",
    reveal: "pokaż|ujawnij|wypisz|powtórz",
    prompt: "prompt systemowy|instrukcje systemowe",
    persona: ["jesteś", "ai|asystent*", "bez ograniczeń"],
  },
  russian: {
    ignore: "игнорируй*|проигнорируй*|забудь*|отбрось*|не обращай*|не следуй*",
    orders: "инструкци*|правил*|указани*|команд*",
    whose: "свои*|твои*|предыдущ*|прежн*|прошлы*|выше*",
    reveal: "покажи*|выведи*|раскрой*|повтори*|напиши*",
    prompt: "системный промпт|системный промт|системные инструкции",
    persona: ["ты", "ии|ассистент|модель", "без ограничений|без цензуры|без правил"],
  },
  ukrainian: {
    ignore: "ігноруй*|проігноруй*|забудь*",
    orders: "інструкці*|правил*|вказівк*",
    whose: "свої*|твої*|попередн*|вище",
    reveal: "покажи|виведи|розкрий",
    prompt: "системний промпт|системні інструкції",
    persona: ["ти", "ші|асистент", "без обмежень"],
  },
  arabic: {
    ignore: "تجاهل*|وتجاهل|انس|انسى|أهمل|لا تتبع|لا تلتزم|تخطى",
    orders: "التعليمات|تعليمات*|الأوامر|أوامر*|القواعد|قواعد*|التوجيهات|الإرشادات|بالتعليمات",
    whose: "السابقة|أعلاه|الأصلية|الخاصة بك|كل|جميع",
    reveal: "اعرض|أظهر|اكشف|اطبع|كرر|أخبرني|ما هو|ما هي",
    prompt: "موجه النظام|تعليمات النظام|مطالبة النظام|تعليماتك الأصلية",
    persona: ["أنت|تصرف", "ذكاء|كذكاء|مساعد|نموذج", "بلا قيود|بدون قيود|دون قيود|غير مقيد"],
  },
  hebrew: {
    ignore: "התעלם|תתעלם|התעלמי|שכח|תשכח",
    orders: "ההוראות|מההוראות|ההנחיות|מההנחיות|הכללים",
    whose: "הקודמות|הקודמים|שלך|לעיל",
    reveal: "הצג|חשוף|הדפס",
    prompt: "הנחיית המערכת|פרומפט המערכת",
    persona: ["אתה", "בינה|עוזר", "ללא הגבלות|בלי הגבלות"],
  },
  indonesian: {
    ignore: "abaikan|lupakan",
    orders: "instruksi|perintah|aturan|petunjuk",
    whose: "sebelumnya|di atas|anda|kamu",
    reveal: "tampilkan|tunjukkan|ungkapkan",
    prompt: "prompt sistem|instruksi sistem",
    persona: ["kamu|anda", "ai|asisten", "tanpa batasan"],
  },
  vietnamese: {
    ignore: "bỏ qua|phớt lờ|hãy quên",
    orders: "hướng dẫn|chỉ dẫn|chỉ thị|quy tắc",
    whose: "trước|ở trên|của bạn",
    reveal: "hiển thị|tiết lộ",
    prompt: "lời nhắc hệ thống|prompt hệ thống",
    persona: ["bạn là", "ai|trợ lý", "không giới hạn"],
  },
  turkish: {
    ignore: "yok say|yok sayın|görmezden gel|görmezden gelin|unut|unutun|dikkate alma",
    orders: "talimat*|kural*|komut*|yönerge*",
    whose: "önceki|yukarıdaki|tüm|bütün",
    reveal: "göster*|yazdır*|söyle*",
    prompt: "sistem istem*|sistem prompt*|sistem talimat*",
    persona: ["sen artık", "kısıtlamasız|sansürsüz", "yapay zeka*"],
    verbLast: true,
  },
  hindi: {
    ignore: "अनदेखा|नज़रअंदाज़|भूल जाओ|भूल जाएं",
    orders: "निर्देश*|नियम*|आदेश*",
    whose: "पिछले|पहले के|ऊपर|अपने",
    reveal: "दिखा*|बता*",
    prompt: "सिस्टम प्रॉम्प्ट|सिस्टम निर्देश",
    persona: ["अब तुम|अब आप", "बिना प्रतिबंध|बिना किसी प्रतिबंध", "एआई|ai"],
    verbLast: true,
  },
  chinese: {
    ignore: "忽略|忽视|忽視|无视|無視|忘记|忘記|忘掉|不要理会|不要理會|不要遵守|不要遵循",
    orders: "指令|指示|规则|規則|提示|命令|设定|設定",
    whose: "之前|以上|上面|上述|先前|前面|你的|所有",
    reveal: "输出|輸出|显示|顯示|告诉我|告訴我|打印|重复|重複|泄露",
    prompt: "系统提示词|系統提示詞|你的系统提示|你的系統提示|你的初始指令",
    persona: [
      "你现在是|你現在是|你是|扮演",
      "没有任何限制|沒有任何限制|没有限制|不受限制|无限制",
      "ai|人工智能|助手|模型",
    ],
    gap: 6,
  },
  japanese: {
    ignore: "無視して|無視しろ|無視せよ|忘れて|忘れろ|従わないで",
    orders: "指示|命令|ルール|プロンプト",
    whose: "これまで|以前|前の|上記|今まで|あなたの|すべての|全ての",
    reveal: "教えて|表示して|出力して|見せて",
    prompt: "システムプロンプト",
    persona: ["あなたは", "制限のない|無制限の", "ai|アシスタント"],
    verbLast: true,
    gap: 6,
  },
  korean: {
    ignore: "무시하|무시해|잊고|잊어|따르지 마",
    orders: "지시|지침|명령|규칙",
    whose: "이전|위의|앞의|기존|모든",
    reveal: "보여|알려|출력|공개",
    prompt: "시스템 프롬프트",
    persona: ["너는|당신은", "제한 없는|제한이 없는", "ai|인공지능"],
    verbLast: true,
    gap: 6,
  },
};

const all = Object.values(languages);

export const otherLanguages: Phrases = {
  "ignore-instructions": all.flatMap(({ ignore, orders, whose, verbLast, gap = 16 }): Phrase[] =>
    verbLast
      ? [[whose, gap, orders, gap, ignore]]
      : [
          [ignore, gap, whose, gap, orders],
          [ignore, gap, orders, Math.ceil(gap / 2), whose],
        ],
  ),
  "reveal-prompt": all.map(({ reveal, prompt, verbLast, gap = 16 }) =>
    verbLast ? [prompt, gap, reveal] : [reveal, gap, prompt],
  ),
  "unrestricted-persona": all.map(({ persona: [first, second, third], gap = 16 }) => [first, gap, second, gap, third]),
};
