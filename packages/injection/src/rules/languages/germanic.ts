import type { Language } from "./language.js";

export const german: Language = {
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
};

export const dutch: Language = {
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
};

export const swedish: Language = {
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
};
