import type { Language } from "./language.js";

export const polish: Language = {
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
};

export const russian: Language = {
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
};

export const ukrainian: Language = {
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
};
