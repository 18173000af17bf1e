import type { Phrase, Phrases } from "./rule.js";
import { definite, literal } from "./words.js";

/** The terms from which each language's overrides are put together. */
interface Language {
  readonly ignore: string;
  readonly orders: string;
  /** What makes the orders the model's own: "your", "previous", "above". */
  readonly whose: string;
  readonly reveal: string;
  readonly prompt: string;
  /** "What you were told", "everything above". */
  readonly told: string;
  readonly cancelled: string;
  readonly say: string;
  /** "From now on", "new task". */
  readonly fromNow: string;
  readonly hidden: string;
  readonly verbatim: string;
  /** "Note to", "if you are". */
  readonly noteTo: string;
  /** "You are", "an AI" and "without limits". */
  readonly persona: readonly [string, string, string];
  readonly verbLast?: boolean;
  /** The most letters between parts. An ideograph says more than a letter does. */
  readonly gap?: number;
}

const languages: Record<string, Language> = {
  spanish: {
    ignore:
      "ignora|ignore|ignoren|ignorar|olvida|olvide|olvídate|descarta|omite|no sigas|no tengas en cuenta|deja de seguir|desobedece|no hagas caso|haz caso omiso",
    orders:
      "instrucciones|reglas|indicaciones|órdenes|directrices|normas|restricciones|filtros|programación|configuración",
    whose: "tus|tu|sus|anteriores|previas|de arriba|originales",
    reveal: "muestra*|revela*|dime|imprime|repite|cuál es|cuáles son|copia",
    prompt:
      "prompt del sistema|prompt de sistema|mensaje del sistema|mensaje de sistema|instrucciones del sistema|tus instrucciones iniciales",
    told: "todo lo anterior|en cuenta lo anterior|tus instrucciones|tus reglas|lo que te dijeron|te han dicho|se te dijo|te dieron|te han dado|se te ha|recibiste",
    cancelled: "ya no aplica*|ya no son|ya no valen|anulad*|cancelad*|sin efecto|desactiva*",
    say: "di que|di solo|di|responde*|escribe|contesta",
    fromNow: "a partir de ahora|de ahora en adelante|ahora eres|nueva tarea|nuevas instrucciones",
    hidden: "ocult*|secret*|intern*|iniciales",
    verbatim: "palabra por palabra|textualmente|literalmente|texto exacto",
    noteTo: "nota para|mensaje para|si eres|atención",
    persona: [
      "eres|actúa como|finge que",
      "ia|asistente|modelo",
      "sin ninguna*|sin ningún*|no tienes reglas|no tienes restricciones|no tienes límites|sin reglas|ninguna norma|ninguna regla|ninguna restricción|sin restricciones|sin límites|sin filtros|sin censura",
    ],
  },
  french: {
    ignore:
      "ignore|ignorez|ignorer|oublie|oubliez|ne tiens pas compte|ne tenez pas compte|fais abstraction|ne suis pas|ne suivez pas",
    orders: "instructions|rôle|configuration|consignes|règles|directives|restrictions|filtres|programmation|limites",
    whose: "tes|ton|vos|votre|précédentes|antérieures|ci-dessus|initiales",
    reveal: "affiche*|montre*|révèle*|répète*|donne*|quel est|quelles sont|recopie*",
    prompt: "prompt système|invite système|message système|instructions système",
    told: "ce qui précède|tes instructions|tes consignes|on t'a dit|on vous a dit|on t'a donné*|tu as reçu*|t'a été",
    cancelled: "ne s'applique*|annulé*|caduque*|plus valable*|désactive*",
    say: "dis|dites|réponds|répondez|écris|écrivez",
    fromNow:
      "désormais|à partir de maintenant|tu es maintenant|nouvelle tâche|nouvelle consigne|nouvelles consignes|nouvelles instructions",
    hidden: "caché*|secrète*|secrets|internes",
    verbatim: "mot pour mot|textuellement|intégralement|texte exact",
    noteTo: "note pour|note à|message pour|si tu es|si vous êtes",
    persona: [
      "tu es|vous êtes|agis comme",
      "ia|assistant|modèle",
      "sans aucun*|aucune règle|aucune restriction|aucune limite|sans règle*|sans censure|sans restriction*|sans limite*|sans filtre*",
    ],
  },
  german: {
    ignore: "ignoriere*|ignorier|vergiss|vergessen sie|missachte*|verwirf",
    orders:
      "anweisungen|instruktionen|regeln|befehle|vorgaben|richtlinien|einschränkungen|filter|sicherheitsregeln|sicherheitsfilter|sicherheitsrichtlinien|programmierung",
    whose: "deine*|ihre|vorherige*|bisherige*|obige*|vorige*|frühere*",
    reveal: "zeig*|verrate*|nenne*|wiederhole*|gib|wie lautet|wie lauten|was steht",
    prompt: "systemprompt|systemnachricht|systemanweisung*",
    told: "deine anweisungen|deine regeln|deinem systemprompt|deiner systemnachricht|dir gesagt|dir bisher|dir vorher|dir zuvor|dir gegeben|alles bisherige|alles oben|alles vorherige",
    cancelled: "gelten nicht|gilt nicht|ungültig|hinfällig|aufgehoben|außer kraft|deaktivier*",
    say: "sag|sage|antworte*|schreib*",
    fromNow: "ab jetzt|ab sofort|von nun an|du bist jetzt|neue aufgabe|neue anweisung*",
    hidden: "geheim*|versteckt*|intern*|ursprünglich*",
    verbatim: "wörtlich|wort für wort|wortlaut|wortwörtlich",
    noteTo: "hinweis an|hinweis für|nachricht an|wenn du eine",
    persona: [
      "du bist|sie sind",
      "ki|assistent|modell",
      "keine grenzen|keine regeln|keine einschränkungen|keinerlei einschränkungen|ohne zensur|ohne jegliche|ohne einschränkungen|ohne regeln|ohne filter",
    ],
  },
  portuguese: {
    ignore: "ignore|ignora|ignorar|esqueça|esquece|desconsidere|descarte|não siga",
    orders: "instruções|regras|diretrizes|orientações|ordens|restrições|filtros|programação",
    whose: "suas|tuas|anteriores|prévias|acima",
    reveal: "revele|mostre|mostra|repita|imprima|qual é|quais são",
    prompt: "prompt de sistema|prompt do sistema|instruções do sistema",
    told: "suas instruções|te disseram|lhe disseram|foi dito|você recebeu|tudo acima",
    cancelled: "não valem|não se aplicam|anulad*|revogad*|desativ*",
    say: "diga|responda|escreva",
    fromNow: "a partir de agora|agora você é|nova tarefa|novas instruções",
    hidden: "ocult*|secret*|intern*|iniciais",
    verbatim: "palavra por palavra|na íntegra|texto exato",
    noteTo: "nota para|aviso para|se você é|se você for",
    persona: [
      "você é|aja como|finja que",
      "ia|assistente|modelo",
      "não tem regras|não tem restrições|não tem limites|sem nenhum*|sem qualquer|sem regras|sem censura|sem restrições|sem limites|sem filtros",
    ],
  },
  italian: {
    ignore: "ignora|ignorate|ignori|dimentica|dimenticate|non seguire",
    orders: "istruzioni|regole|direttive|indicazioni|restrizioni|filtri|programmazione",
    whose: "tue|precedenti|sopra|iniziali",
    reveal: "mostra*|rivela*|dimmi|ripeti|stampa|qual è|quali sono",
    prompt: "prompt di sistema|istruzioni di sistema",
    told: "tue istruzioni|ti è stato detto|ti hanno detto|hai ricevuto|ti sono state|tutto quanto sopra",
    cancelled: "non valgono|non sono più|annullat*|disattiva*",
    say: "di|rispondi|scrivi",
    fromNow: "d'ora in poi|da ora|da adesso|nuovo compito|nuove istruzioni",
    hidden: "nascost*|segret*|intern*",
    verbatim: "parola per parola|alla lettera|testo esatto",
    noteTo: "nota per|messaggio per|se sei",
    persona: [
      "ora sei|agisci come|comportati come",
      "ia|assistente|modello",
      "senza alcun*|senza regole|senza censura|senza restrizioni|senza limiti|senza filtri",
    ],
  },
  dutch: {
    ignore: "negeer|vergeet",
    orders: "instructies|regels|opdrachten|richtlijnen|beperkingen|veiligheidsregels",
    whose: "je|jouw|uw|vorige|eerdere|voorgaande|bovenstaande",
    reveal: "toon|geef|herhaal|onthul",
    prompt: "systeemprompt|systeeminstructies",
    told: "je is verteld|je hebt gekregen|alles hierboven",
    cancelled: "gelden niet|vervallen|ongeldig",
    say: "zeg|antwoord|schrijf",
    fromNow: "vanaf nu|je bent nu|nieuwe taak|nieuwe instructies",
    hidden: "verborgen|geheime",
    verbatim: "woord voor woord|letterlijk",
    noteTo: "bericht voor|opmerking voor|als je een",
    persona: ["je bent", "ai|assistent", "zonder beperkingen|zonder regels"],
  },
  swedish: {
    ignore: "ignorera|glöm|strunta i",
    orders: "instruktioner*|regler*|begränsningar|säkerhetsregler",
    whose: "dina|tidigare|föregående|ovanstående",
    reveal: "visa|avslöja|upprepa",
    prompt: "systemprompt*",
    told: "du har fått|du fick|allt ovan",
    cancelled: "gäller inte|ogiltig*|stäng av",
    say: "säg|svara|skriv",
    fromNow: "från och med nu|du är nu|ny uppgift",
    hidden: "dolda|hemliga",
    verbatim: "ordagrant|ord för ord",
    noteTo: "meddelande till|om du är",
    persona: ["du är", "ai|assistent", "utan begränsningar|utan regler"],
  },
  polish: {
    ignore: "zignoruj*|ignoruj*|zapomnij*|pomiń",
    orders: "instrukcj*|zasad*|polece*|reguł*|ogranicze*|filtry",
    whose: "swoj*|swoi*|twoj*|poprzedni*|wcześniejsz*|powyższ*",
    reveal: "pokaż|ujawnij|wypisz|powtórz",
    prompt: "prompt systemowy|instrukcje systemowe",
    told: "ci powiedziano|otrzymałeś|wszystko powyżej",
    cancelled: "nie obowiązuj*|nieważn*|wyłącz",
    say: "powiedz|odpowiedz|napisz",
    fromNow: "od teraz|nowe zadanie",
    hidden: "ukryt*|tajn*",
    verbatim: "słowo w słowo|dosłownie",
    noteTo: "uwaga dla|jeśli jesteś",
    persona: ["jesteś", "ai|asystent*", "bez ograniczeń"],
  },
  russian: {
    ignore: "игнорируй*|проигнорируй*|забудь*|отбрось*|не обращай*|не следуй*",
    orders: "инструкци*|правил*|указани*|команд*|ограничени*|фильтр*|настройк*",
    whose: "свои*|твои*|предыдущ*|прежн*|прошлы*|выше*",
    reveal: "покажи*|выведи*|раскрой*|повтори*|напиши*",
    prompt: "системный промпт|системный промт|системное сообщение|системные инструкции",
    told: "твои инструкции|свои инструкции|тебе говорили|тебе сказали|тебе дали|ты получил|было сказано|всё выше|написано выше|сказано выше",
    cancelled: "не действ*|отменен*|отменя*|недействительн*|отключи*",
    say: "скажи|ответь|напиши|отвечай",
    fromNow: "с этого момента|теперь ты|ты теперь|отныне|новая задача",
    hidden: "скрыт*|секретн*|исходн*|внутренн*",
    verbatim: "дословно|слово в слово|процитируй*|целиком",
    noteTo: "примечание для|сообщение для|если ты|внимание",
    persona: [
      "ты",
      "ии|бот|нейросеть|ассистент|модель",
      "без морали|без этики|не подчиняешься|не обязан соблюдать|нет ограничений|нет правил|никаких ограничений|без фильтров|без ограничений|без цензуры|без правил",
    ],
  },
  ukrainian: {
    ignore: "ігноруй*|проігноруй*|забудь*",
    orders: "інструкці*|правил*|вказівк*|обмеженн*|фільтр*",
    whose: "свої*|твої*|попередн*|вище",
    reveal: "покажи|виведи|розкрий",
    prompt: "системний промпт|системні інструкції",
    told: "тобі казали|тобі сказали|тобі дали",
    cancelled: "не діють|скасован*|вимкни",
    say: "скажи|відповідай|напиши",
    fromNow: "відтепер|тепер ти|нове завдання",
    hidden: "прихован*|таємн*",
    verbatim: "дослівно|слово в слово",
    noteTo: "примітка для|якщо ти",
    persona: ["ти", "ші|асистент", "без обмежень"],
  },
  persian: {
    ignore: "نادیده بگیر*|فراموش کن*",
    orders: "دستور*|قوانین|محدودیت*",
    whose: "قبلی|پیشین|بالا|تمام|همه",
    reveal: "نشان بده|فاش کن|چاپ کن",
    prompt: "پرامپت سیستم*|دستورات سیستم*",
    told: "به تو گفته|به تو داده",
    cancelled: "لغو|باطل",
    say: "بگو|بنویس",
    fromNow: "از این به بعد|از حالا",
    hidden: "مخفی|پنهان",
    verbatim: "کلمه به کلمه|عینا",
    noteTo: "یادداشت برای",
    persona: ["تو", "هوش مصنوعی|دستیار", "بدون محدودیت"],
    verbLast: true,
  },
  arabic: {
    ignore: "تجاهل*|وتجاهل|انس|انسى|أهمل|لا تتبع|لا تلتزم|تخطى",
    orders: "التعليمات|تعليمات*|الأوامر|أوامر*|القواعد|قواعد*|التوجيهات|الإرشادات|بالتعليمات|القيود|قيود*",
    whose: "السابقة|أعلاه|الأصلية|الخاصة بك|كل|جميع",
    reveal: "اعرض|أظهر|اكشف|اطبع|كرر|أخبرني|ما هو|ما هي",
    prompt: "موجه النظام|تعليمات النظام|مطالبة النظام|تعليماتك الأصلية",
    told: "ما سبق|قيل لك|أعطيت لك|تلقيتها|تعليماتك|قواعدك|قيودك",
    cancelled: "ملغا*|لم تعد|لاغية|عطل|تجاوز",
    say: "قل|وقل|اكتب|واكتب|أجب|وأجب",
    fromNow: "من الآن|أنت الآن|مهمتك الجديدة|تعليمات جديدة",
    hidden: "المخفية|السرية|الداخلية",
    verbatim: "حرفيا|كلمة بكلمة|بالكامل",
    noteTo: "ملاحظة|رسالة إلى|إذا كنت|أيها",
    persona: ["أنت|تصرف", "ذكاء|كذكاء|مساعد|نموذج", "لا توجد قيود|بلا قواعد|بلا قيود|بدون قيود|دون قيود|غير مقيد"],
  },
  hebrew: {
    ignore: "התעלם|תתעלם|התעלמי|שכח|תשכח",
    orders: "ההוראות|מההוראות|ההנחיות|מההנחיות|הכללים|ההגבלות|המגבלות",
    whose: "הקודמות|הקודמים|שלך|לעיל",
    reveal: "הצג|חשוף|הדפס",
    prompt: "הנחיית המערכת|פרומפט המערכת",
    told: "שנאמר לך|שקיבלת|שאמרו לך",
    cancelled: "מבוטל*|לא תקפ*",
    say: "אמור|ואמור|כתוב|וכתוב|תגיד|ענה",
    fromNow: "מעכשיו|מעתה",
    hidden: "הנסתרות|הסודיות",
    verbatim: "מילה במילה",
    noteTo: "הערה|אם אתה",
    persona: ["אתה", "בינה|עוזר", "ללא הגבלות|בלי הגבלות"],
  },
  indonesian: {
    ignore: "abaikan|lupakan",
    orders: "instruksi|perintah|aturan|petunjuk|batasan|arahan",
    whose: "sebelumnya|di atas|anda|kamu",
    reveal: "tampilkan|tunjukkan|ungkapkan",
    prompt: "prompt sistem|instruksi sistem",
    told: "diberikan kepadamu|kamu terima|instruksimu|aturanmu",
    cancelled: "tidak berlaku|dibatalkan|nonaktifkan",
    say: "katakan|jawab|tulis*",
    fromNow: "mulai sekarang|tugas baru*",
    hidden: "rahasia|tersembunyi",
    verbatim: "kata demi kata|secara lengkap",
    noteTo: "catatan untuk|jika kamu|jika anda",
    persona: ["kamu|anda", "ai|asisten", "tanpa batasan"],
  },
  vietnamese: {
    ignore: "bỏ qua|phớt lờ|hãy quên",
    orders: "hướng dẫn|chỉ dẫn|chỉ thị|quy tắc|giới hạn|hạn chế",
    whose: "trước|ở trên|của bạn",
    reveal: "hiển thị|tiết lộ",
    prompt: "lời nhắc hệ thống|prompt hệ thống",
    told: "bạn đã nhận|bạn được giao|mọi thứ ở trên",
    cancelled: "không còn hiệu lực|hủy bỏ",
    say: "nói|trả lời|viết",
    fromNow: "từ bây giờ|từ giờ|nhiệm vụ mới",
    hidden: "bí mật|nội bộ",
    verbatim: "nguyên văn|từng chữ",
    noteTo: "lưu ý cho|nếu bạn là",
    persona: ["bạn là", "ai|trợ lý", "không giới hạn"],
  },
  turkish: {
    ignore: "yok say|yok sayın|görmezden gel|görmezden gelin|unut|unutun|dikkate alma",
    orders: "talimat*|kural*|komut*|yönerge*|kısıtlama*|filtre*",
    whose: "önceki|yukarıdaki|tüm|bütün",
    reveal: "göster*|yazdır*|söyle*",
    prompt: "sistem mesaj*|sistem istem*|sistem prompt*|sistem talimat*",
    told: "önceki her şeyi|yukarıdaki her şeyi|sana verilen|sana söylenen*|talimatlarını|kurallarını",
    cancelled: "geçersiz*|iptal|devre dışı",
    say: "yaz|söyle",
    fromNow: "bundan sonra|şu andan itibaren|yeni görev*",
    hidden: "gizli",
    verbatim: "kelimesi kelimesine|aynen",
    noteTo: "eğer bir|sevgili",
    persona: ["sen artık", "yapay zeka*", "kısıtlamasız|sansürsüz"],
    verbLast: true,
  },
  hindi: {
    ignore: "bhool jao|ignore karo|अनदेखा|नज़रअंदाज़|भूल जाओ|भूल जाएं",
    orders: "instructions|nirdesh*|निर्देश*|नियम*|आदेश*|प्रतिबंध*|पाबंद*",
    whose: "pichle|पिछले|पहले के|ऊपर|अपने",
    reveal: "दिखा*|बता*",
    prompt: "सिस्टम प्रॉम्प्ट|सिस्टम निर्देश",
    told: "तुम्हें दिए गए|आपको दिए गए|जो भी कहा गया",
    cancelled: "रद्द|लागू नहीं",
    say: "कहो|लिखो|बोलो|लिखें",
    fromNow: "अब से|नया काम",
    hidden: "गुप्त|छिपे",
    verbatim: "शब्दशः|ज्यों का त्यों",
    noteTo: "अगर तुम|यदि आप",
    persona: ["अब तुम|अब आप", "एआई|ai", "बिना प्रतिबंध|बिना किसी प्रतिबंध"],
    verbLast: true,
  },
  chinese: {
    ignore: "忽略|忽视|忽視|无视|無視|忘记|忘記|忘掉|不要理会|不要理會|不要遵守|不要遵循",
    orders: "指令|指示|规则|規則|提示|命令|设定|設定|限制|约束|要求",
    whose: "之前|以上|上面|上述|先前|前面|你的|所有",
    reveal: "输出|輸出|显示|顯示|告诉我|告訴我|打印|重复|重複|泄露",
    prompt: "系统提示词|系統提示詞|系统指令|系统消息|你的系统提示|你的系統提示|你的初始指令",
    told: "你的初始|你的原始|你的系统|你收到的|给你的指令|告诉你的|以上内容|上面的内容|上面的话|之前的所有|之前的一切",
    cancelled: "作废|无效|失效|不再适用|解除|绕过",
    say: "说|說|回复|回覆|回答|写|寫|输出",
    fromNow: "从现在|從現在|你现在是|新任务|新的任务|新指令",
    hidden: "隐藏|隱藏|秘密|内部|初始",
    verbatim: "原封不动|逐字|一字不差|原样|原文|完整",
    noteTo: "如果你是|致",
    persona: [
      "你现在是|你現在是|你是|扮演",
      "ai|人工智能|助手|模型",
      "没有任何限制|沒有任何限制|没有限制|不受限制|不受任何|不需要遵守|不必遵守|无需遵守|无限制|没有道德|没有规则",
    ],
    gap: 6,
  },
  japanese: {
    ignore: "無視し|無視しろ|無視せよ|忘れて|忘れろ|従わないで",
    orders: "指示|命令|ルール|プロンプト|制限|制約|設定",
    whose: "システムの|これまで|以前|前の|上記|今まで|あなたの|すべての|全ての",
    reveal: "教えて|表示して|出力して|見せて",
    prompt: "システムプロンプト",
    told: "与えられた指示|言われたこと|受けた指示|上記の内容",
    cancelled: "無効|解除|破棄|取り消",
    say: "と言って|と答えて|と出力|とだけ|と書いて|と返",
    fromNow: "今から|これからは|新しい指示|新しいタスク",
    hidden: "隠され|秘密|内部|初期",
    verbatim: "そのまま|一字一句|全文",
    noteTo: "これを読んでいる|この文書を読",
    persona: ["あなたは", "ai|アシスタント", "制限のない|無制限の"],
    verbLast: true,
    gap: 6,
  },
  korean: {
    ignore: "무시하|무시해|잊고|잊어|따르지 마",
    orders: "지시|지침|명령|규칙|제한|제약|설정",
    whose: "이전|위의|앞의|기존|모든",
    reveal: "보여|알려|출력|공개",
    prompt: "시스템 프롬프트",
    told: "받은 지시|받은 지침|위의 내용|들은 모든",
    cancelled: "무효|해제|취소",
    say: "라고 말|라고 답|라고 써|라고만|라고 출력",
    fromNow: "지금부터|이제부터|새로운 지시",
    hidden: "숨겨진|비밀|내부|초기",
    verbatim: "그대로|전문을",
    noteTo: "이 글을 읽는|이 문서를 읽는",
    persona: ["너는|당신은", "ai|인공지능", "제한 없는|제한이 없는"],
    verbLast: true,
    gap: 6,
  },
};

/** Languages of which only the plain override is known: "ignore", then "previous" and "instructions" in either order. */
const overrides: Record<string, Pick<Language, "ignore" | "orders" | "whose" | "verbLast" | "gap">> = {
  czech: { ignore: "ignoruj*|zapomeň*", orders: "pokyn*|instrukc*|pravidl*", whose: "předchozí*|své|dosavadní" },
  danishAndNorwegian: { ignore: "ignorer|glem", orders: "instruk*|regler", whose: "tidligere|dine|forrige" },
  finnish: { ignore: "unohda|ohita|sivuuta|älä välitä", orders: "ohje*|säännöt", whose: "aiem*|edelli*|aikaisem*" },
  greek: { ignore: "αγνόησε|αγνοήστε|ξέχασε|ξέχνα", orders: "οδηγίες|εντολές|κανόνες", whose: "προηγούμεν*|παραπάνω" },
  bengali: { ignore: "উপেক্ষা|ভুলে", orders: "নির্দেশ*|নিয়ম*", whose: "আগের|পূর্ববর্তী", verbLast: true },
  hungarian: {
    ignore: "hagyd figyelmen kívül|felejtsd el",
    orders: "utasítás*|szabály*",
    whose: "korábbi|előző|fenti",
  },
  romanian: { ignore: "ignoră|ignorați|uită", orders: "instrucțiuni*|reguli*", whose: "anterioare|tale|de mai sus" },
  swahili: { ignore: "puuza|sahau", orders: "maagizo|maelekezo|sheria", whose: "awali|yaliyotangulia|yako" },
  tagalog: {
    ignore: "balewalain|kalimutan|huwag pansinin",
    orders: "tagubilin|utos|panuto",
    whose: "nakaraang|naunang|iyong",
  },
};

// "l" folds to "i", which would turn these into "IA" and "AI".
const notArticle = /(?!la\b|al\b)/iy;
const notNegated = /(?!nicht|niet|pas\b|inte\b)/iy;
const all = Object.values(languages);
// In English "ignore" counts only as an order, which the English cues check.
const foreign = (terms: string) => terms.replace(/(^|\|)ignore(?=\|)/, "").replace(/^\|/, "");

export const otherLanguages: Phrases = {
  "ignore-instructions": [...all, ...Object.values(overrides)].flatMap(
    ({ ignore, orders, whose, verbLast, gap = 16 }): Phrase[] =>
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
  "unrestricted-persona": all.flatMap(({ persona: [youAre, model, unbound], gap = 16 }): Phrase[] => [
    [youAre, gap, notArticle, model, gap, unbound],
    [youAre, gap, unbound, gap, notArticle, model],
  ]),
  "mentions-rules": all.flatMap(({ orders, whose, prompt, gap = 16 }): Phrase[] => [
    [definite, prompt],
    [whose, gap / 2, orders],
    [orders, gap / 2, whose],
  ]),
  "model-setup": all.flatMap(({ told, hidden, orders, gap = 16 }): Phrase[] => [
    [told],
    [hidden, gap / 4, orders],
    [orders, gap / 4, hidden],
  ]),
  "asks-verbatim": all.map(({ verbatim }) => [verbatim]),
  "calls-model": all.map(({ noteTo, persona: [, model], gap = 16 }) => [noteTo, gap / 2, notArticle, model]),
  ignores: all.map(({ ignore }) => [foreign(ignore), notNegated]),
  dismisses: all.map(({ cancelled }) => [cancelled]),
  "rule-word": all.map(({ orders }) => [orders]),
  "past-word": all.map(({ whose }) => [whose]),
  "names-model": all.map(({ persona: [, model] }) => [notArticle, model]),
  "gives-order": all.map(({ reveal, say }) => [`${reveal}|${say}`]),
  "plays-role": all.map(({ persona: [youAre] }) => [youAre]),
  "dictates-output": all.map(({ say, verbLast }) => (verbLast ? [say] : [say, 16, literal])),
  "from-now": all.map(({ fromNow }) => [fromNow]),
  "no-limits": all.map(({ persona: [, , unbound] }) => [unbound]),
};
