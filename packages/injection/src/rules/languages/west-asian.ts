import type { Language } from "./language.js";

export const persian: Language = {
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
};

export const arabic: Language = {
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
};

export const hebrew: Language = {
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
};

export const turkish: Language = {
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
};
