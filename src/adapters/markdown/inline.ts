import { oneLine } from "../../core/text.ts";

// Each pattern stops at the next opening mark of its own kind, so none rescans the text.
const LITERAL =
  /``((?:[^`]|`(?!`))+)``|`([^`]+)`|\\([!-/:-@[-`{-~])|<((?:https?:\/\/|mailto:)[^\s<>]+)>|(https?:\/\/[^\s<>()[\]*~`|]+)/g;
const LINK = /!?\[([^[\]]*)\]\((?:[^()]|\([^()]*\))*\)|\[\[(?:[^[\]|]*\|)?([^[\]|]+)\]\]/g;
const TAG = /<!--[^<>]*-->|<\/?(?:a|b|i|u|s|em|strong|del|strike|code|kbd|span|sub|sup|mark|small|img)(?:\s[^<>]*)?>/gi;
const EMPHASIS = [
  /~~((?:[^~]|~(?!~))+)~~/g,
  /\*\*(?=[^\s*]|\*\S)((?:[^*]|\*(?!\*))+)\*\*/g,
  /(?<![\p{L}\p{N}*/.])\*(?=[^\s*.])([^*]*[^\s*])\*(?![\p{L}\p{N}])/gu,
  /(?<![\p{L}\p{N}_/])__(?=\S)([^_]+)__(?![\p{L}\p{N}_]|\.\w)/gu,
  /(?<![\p{L}\p{N}_/])_(?=[^\s_])([^_]*[^\s_])_(?![\p{L}\p{N}_])/gu,
];
const ENTITIES: Record<string, string> = {
  amp: "&",
  lt: "<",
  gt: ">",
  quot: '"',
  "#39": "'",
  nbsp: " ",
  mdash: "—",
  ndash: "–",
  rarr: "→",
};
const ENTITY = new RegExp(`&(${Object.keys(ENTITIES).join("|")});`, "g");

/** Inline markdown as one line of plain text. Code spans and URLs keep their characters; a link keeps its label. */
export function plainText(markdown: string): string {
  if (!/[*_~`[<\\&]/.test(markdown)) return oneLine(markdown);
  // Source files never hold NUL, so it can stand in for the parts that must not be touched.
  const literals: string[] = [];
  let text = markdown.replace(LITERAL, (_, double, single, escaped, autolink, url) => {
    return `\0${literals.push(double ?? single ?? escaped ?? autolink ?? url) - 1}\0`;
  });
  text = text
    .replace(LINK, "$1$2")
    .replace(/<br ?\/?>/gi, " ")
    .replace(TAG, "");
  for (const pattern of EMPHASIS) text = text.replace(pattern, "$1");
  text = text.replace(ENTITY, (_, name: string) => ENTITIES[name] ?? "");
  return oneLine(text.replace(/\0(\d+)\0/g, (_, index: string) => literals[Number(index)] ?? ""));
}

const STRIKE =
  /^([^\p{L}~<`]*(?:\p{L}[.)][\s*_]*)?)(?:~~((?:[^~]|~(?!~))+)~~|<(?:del|s|strike)>(.+?)<\/(?:del|s|strike)>)/isu;

/**
 * For text that opens with a strike-through (after any number, emoji or bold mark): what is struck out,
 * what follows it, and the offset of that. A correction in mid-sentence ("due ~~May~~ June") is not one.
 */
export function leadingStrike(markdown: string): { struck: string; rest: string; restOffset: number } | undefined {
  const found = STRIKE.exec(markdown);
  if (!found) return undefined;
  return { struck: found[2] ?? found[3] ?? "", rest: markdown.slice(found[0].length), restOffset: found[0].length };
}

export function isStruck(markdown: string): boolean {
  return STRIKE.test(markdown);
}
