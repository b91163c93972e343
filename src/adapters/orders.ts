import { senseOf } from "../core/matching/vocabulary.ts";

/** Verbs that ask for work but are too general for the matcher to count as actions. */
const OTHER_VERBS =
  /^(?:change|chase|consider|email|find|follow|keep|monitor|move|renew|reply|rotate|ship|switch|tell|watch)$/;
const NOT_BARE = /(?:ed|ing|s)$|^(?:ran|sent|paid|made|built|got)$/i;
const OPENING_WORD = /^\W*([a-z]+) \S+ /i;
const CLAUSE_OPENING_WORD = /([.;:,—–→] |\bto |\bplus )([a-z]+) (?=((?:the|an?|it|them) |\S))/gi;

function isBareVerb(word: string): boolean {
  const lower = word.toLowerCase();
  return !NOT_BARE.test(lower) && (senseOf(lower).isAction || OTHER_VERBS.test(lower));
}

/** Whether a text opens like "Put the site …", and so asks for something. */
export function isOrder(text: string): boolean {
  return isBareVerb(OPENING_WORD.exec(text)?.[1] ?? "");
}

/** Whether a later clause asks for something: "… — find a venue", "… Ada to send it". */
export function goesOnToOrder(text: string): boolean {
  return [...text.matchAll(CLAUSE_OPENING_WORD)].some(([, opening, word = "", next = ""]) => {
    const takesArticle = next.length > 1;
    if (isBareVerb(word)) return takesArticle || opening !== ", ";
    return takesArticle && !NOT_BARE.test(word) && senseOf(word.toLowerCase()).weight === 1;
  });
}
