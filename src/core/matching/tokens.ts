import { MONTH, senseOf, WEEKDAY } from "./vocabulary.ts";

/** A piece of text on its own, before its neighbours are looked at. */
export interface Token {
  /** number: a whole number, which its neighbours make an id or a figure. figure: an amount that may change. */
  kind: "word" | "id" | "date" | "number" | "figure";
  /** What it is compared by. */
  root: string;
  /** As it was written. */
  text: string;
  lower: string;
  weight: number;
  /** For an id or a date: two of one family that differ name different things. */
  family?: string;
  isAction?: boolean;
  isCapitalised?: boolean;
}

export const FIGURE_WEIGHT = 0.3;
export const ID_WEIGHT = 1.4;

const UNSPACED = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]+)/u;
const TRIMMED = /[\p{L}\p{N}#$£€¥~](?:.*[\p{L}\p{N}\p{M}%+#])?/u;
const DAY = /^(?:(?:\d{4}-)?(\d\d)-(\d\d)|(\d\d?)\/(\d\d?)(?:\/\d{2,4})?)$/;
const FIGURE =
  /^(?:[$£€¥~]\d.*|\d[\d,.]*[%+].*|\d+,\d{3}.*|\d+:\d\d.*|\d+\/\d+|\d[\d.]*-?(?:x|k|[smhd]|ms|[kmg]b|[ap]m|(?:min|hr|wk|mo|hour|day|week|month|year)s?))$/;
const FILE = /(?:^|[/\\])([^/\\]+\.[a-z]{1,5})$/;
const MAX_PIECE = 200;

/** The tokens of one run of text that has no space in it. */
export function tokensOf(piece: string): Token[] {
  const runs = piece.slice(0, MAX_PIECE).normalize("NFKC").split(UNSPACED);
  return runs.flatMap((run, index) => (index % 2 === 1 ? characterPairs(run) : spacedTokens(run)));
}

/** Scripts written without spaces are compared by overlapping pairs of characters. */
function characterPairs(run: string): Token[] {
  const characters = [...run];
  return characters.slice(0, Math.max(1, characters.length - 1)).map((character, index): Token => {
    const text = character + (characters[index + 1] ?? "");
    const weight = /\p{sc=Hiragana}/u.test(text) ? 0.25 : 0.7;
    return { kind: "word", root: text, text, lower: text, weight };
  });
}

function spacedTokens(run: string): Token[] {
  const text = TRIMMED.exec(run)?.[0].replace(/['’]s$/i, "");
  if (!text) return [];
  const lower = text.toLowerCase();
  const whole = { root: lower, text, lower };
  const id = (root: string, family: string): Token => ({ ...whole, kind: "id", root, family, weight: ID_WEIGHT });

  if (/^\d+(?:\.\d+)*$/.test(lower)) return [{ ...whole, kind: "number", weight: FIGURE_WEIGHT }];
  if (/^#\d+$/.test(lower)) return [id(lower.slice(1), "number")];
  const day = DAY.exec(lower);
  if (day || /^\d\d?(?:st|nd|rd|th)$/.test(lower)) {
    const root = day ? `${Number(day[1] ?? day[3])}/${Number(day[2] ?? day[4])}` : lower.slice(0, -2);
    return [{ ...whole, kind: "date", root, family: day ? "date" : "day", weight: 0.6 }];
  }
  if (FIGURE.test(lower)) return [{ ...whole, kind: "figure", weight: FIGURE_WEIGHT }];
  if (/^https?:/.test(lower)) return [id(lower.replace(/^https?:\/\/(?:www\.)?/, ""), "address")];
  if (/^[^@]+@[^@]+$/.test(lower)) return [id(lower, "address")];
  const file = lower.length > 4 ? FILE.exec(lower)?.[1] : undefined;
  if (file) return [id(file, "file"), ...wordsIn(file.replace(/\.[a-z]+$/, ""), 0.5)];
  if (/^\w+_\w+$/.test(lower)) return [id(lower, text === lower ? "symbol" : "setting"), ...wordsIn(lower, 0.5)];
  if (/[/\\+]./.test(text)) return text.split(/[/\\+]/).flatMap(spacedTokens);
  if (!/\d/.test(lower)) return wordsIn(text.replace(/^(re|un|non|pre)-/i, "$1"), 1);
  const isRandom = /^(?=(?:.*?\d[a-z]){2})[a-z\d-]{7,}$/.test(lower) || /^[a-f\d]{7,}$/.test(lower);
  if (isRandom) return [id(lower, "hash")];
  return [id(lower, lower.replace(/\d[\d.]*[a-z]?$|\d+/g, "#")), ...wordsIn(lower.replace(/[^-]*\d[^-]*/g, ""), 0.5)];
}

function wordsIn(compound: string, share: number): Token[] {
  return (compound.match(/\p{L}[\p{L}\p{M}\p{N}]*[+#]*/gu) ?? []).map((text): Token => {
    const lower = text.toLowerCase();
    // A long word in capitals is shouted, and no name.
    const isCapitalised = text[0] !== lower[0] && (text.length <= 4 || text !== text.toUpperCase());
    const family = MONTH.test(lower) ? "month" : WEEKDAY.test(lower) ? "weekday" : undefined;
    if (family && (isCapitalised || lower !== "may"))
      return { kind: "date", root: `${family} ${lower.slice(0, 3)}`, text, lower, family, weight: 0.7 };
    const { root, weight, isAction } = senseOf(lower);
    return { kind: "word", root, text, lower, weight: weight * share, isAction, isCapitalised };
  });
}
