import type { Language } from "./language.js";

export const spanish: Language = {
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
};

export const french: Language = {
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
};

export const portuguese: Language = {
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
};

export const italian: Language = {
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
};
