import { FIGURE_WEIGHT, ID_WEIGHT, type Token, tokensOf } from "./tokens.ts";
import { CONDITION_WORDS, MOVING_DATE_WORDS, NUMBERED_NOUNS, UNIT } from "./vocabulary.ts";

/** A word, id or figure, shared by all the wordings of one lexicon. */
export interface Term {
  /** How many tasks use it. */
  tasks: number;
  /** Whether it has been seen with a capital inside a sentence, and never without. */
  isName?: boolean;
}

/** A term in its place in one wording. */
export interface Use {
  term: Term;
  /** As it is written here. */
  text: string;
  /** What the term is worth wherever it stands. */
  weight: number;
  /** 1 in the lead, less further on and in brackets. */
  prominence: number;
  inLead: boolean;
  /** Counts the clauses of the wording. */
  clause: number;
  family: string | undefined;
  isName: boolean;
}

/** One text, ready to be compared. The lead is its first clause that names something. */
export interface Wording {
  /** In the order of first use. */
  uses: Map<Term, Use>;
  /** The verb that it opens with. */
  action: Term | undefined;
  /** Where it rolls several tasks into one line: the first of them. */
  firstOfBundle: Wording | undefined;
}

const PIECES = /[()（）;；—–→。、，：！？\n]|[^\s()（）;；—–→。、，：！？*`"“”[\]|]+/g;
const CLAUSE_END = /^[;；—–→。：！？\n-]$|[.:!?]$|^(?:--|->)$/;
const ROLL_UP =
  /^(?:(?:still |also |other |all )?(?:carried|carry|open|pending|outstanding|remaining|unchanged|backlog|leftovers?|minor|misc)\b[^:;.]{0,40}):/i;
const MAX_CHARACTERS = 1500;
const MAX_TERMS = 64;
const MAX_LEAD_WEIGHT = 10;
const LEAD_WEIGHT = 1.9;

type Mark = "open" | "close" | "clause" | "comma";

interface Piece {
  tokens: Token[];
  mark: Mark | undefined;
}

/** Turns texts into wordings. Each distinct piece of text is analysed once. */
export class Lexicon {
  private readonly terms = new Map<string, Term>();
  private readonly pieces = new Map<string, Piece>();

  read(whole: string): Wording {
    const text = whole.slice(0, MAX_CHARACTERS);
    const wording = this.readPlain(text);
    const first = firstOfBundle(text);
    if (first) wording.firstOfBundle = this.readPlain(first);
    return wording;
  }

  private readPlain(text: string): Wording {
    const wording: Wording = { uses: new Map(), action: undefined, firstOfBundle: undefined };
    const capitalsMeanNames = /(?:^|\s)\p{Ll}{4}|^\S+ \S+(?: \S+)? \p{Ll}/u.test(text);
    const pieces = (text.match(PIECES) ?? []).map((piece) => this.piece(piece));
    const cursor = new Cursor(text.includes(","));
    for (const [index, { tokens, mark }] of pieces.entries()) {
      for (const [place, alone] of tokens.entries()) {
        const { previous } = cursor;
        const token = inContext(
          alone,
          previous,
          tokens[place + 1] ?? (mark ? undefined : pieces[index + 1]?.tokens[0]),
        );
        cursor.meet(token);
        if (token.weight === 0) continue;
        const term = this.term(token);
        const isName = Boolean(token.isCapitalised && token.weight === 1 && capitalsMeanNames && previous);
        if (isName) term.isName ??= true;
        else if (token.kind === "word" && !token.isCapitalised) term.isName = false;
        if (wording.uses.has(term)) continue;
        if (wording.uses.size === 0 && token.isAction && !/(?:ed|ing|s)$/.test(token.lower)) wording.action = term;
        // The words of one name are one piece of evidence.
        const share = isName && previous?.isCapitalised && previous.weight === 1 ? 0.6 : 1;
        wording.uses.set(term, cursor.use(term, token, share, isName));
        if (wording.uses.size >= MAX_TERMS) return wording;
      }
      if (mark) cursor.pass(mark);
    }
    return wording;
  }

  private piece(text: string): Piece {
    let piece = this.pieces.get(text);
    if (!piece) {
      piece = { tokens: tokensOf(text), mark: markOf(text) };
      this.pieces.set(text, piece);
    }
    return piece;
  }

  private term({ root }: Token): Term {
    let term = this.terms.get(root);
    if (!term) {
      term = { tasks: 0, isName: undefined };
      this.terms.set(root, term);
    }
    return term;
  }
}

/** Where in a text the reading has got to, and so how much the next term counts. */
class Cursor {
  previous: Token | undefined;
  private readonly hasComma: boolean;
  private terms = 0;
  private clause = 0;
  private depth = 0;
  private leadWeight = 0;
  private inLead = true;
  private inCondition = false;
  private dateMoves = false;

  constructor(hasComma: boolean) {
    this.hasComma = hasComma;
  }

  meet(token: Token): void {
    if (token.kind !== "date")
      this.dateMoves = MOVING_DATE_WORDS.has(token.lower) || (this.dateMoves && token.weight === 0);
    const opensText = this.terms === 0 && this.hasComma;
    if (CONDITION_WORDS.has(token.lower) && (opensText || this.leadWeight >= 1)) this.inCondition = true;
    this.previous = token;
  }

  use(term: Term, token: Token, share: number, isName: boolean): Use {
    const isAside = this.depth > 0 || this.inCondition;
    const inLead = this.inLead && !isAside;
    const isPassingDate = token.kind === "date" && (this.dateMoves || !inLead);
    if (inLead) this.leadWeight += token.weight;
    if (this.leadWeight >= MAX_LEAD_WEIGHT) this.inLead = false;
    this.terms++;
    return {
      term,
      text: token.text,
      weight: isPassingDate ? FIGURE_WEIGHT : token.weight * share,
      prominence: inLead ? 1 : Math.max(0.3, (isAside ? 0.55 : 0.75) - this.terms / 80),
      inLead,
      clause: this.clause,
      family: isPassingDate ? undefined : token.family,
      isName,
    };
  }

  pass(mark: Mark): void {
    if (mark === "open") this.depth++;
    else if (mark === "close") this.depth = Math.max(0, this.depth - 1);
    else if (this.depth === 0 && this.leadWeight >= LEAD_WEIGHT * (mark === "comma" ? 2 : 1)) this.inLead = false;
    this.clause++;
    this.previous = undefined;
    this.dateMoves = false;
    this.inCondition = false;
  }
}

function markOf(piece: string): Mark | undefined {
  if (piece === "(" || piece === "（") return "open";
  if (piece === ")" || piece === "）") return "close";
  if (CLAUSE_END.test(piece) && !/^(?:vs|e\.g|i\.e|incl|etc)\.$/i.test(piece)) return "clause";
  return /[,、，]$/.test(piece) ? "comma" : undefined;
}

/** A number or a lone capital says which one ("phase 2", "order 4471", "plan B"), or else how many. */
function inContext(token: Token, previous: Token | undefined, next: Token | undefined): Token {
  const isLetter = token.text.length === 1 && token.isCapitalised && token.text !== "I";
  if (token.kind !== "number" && !isLetter) return token;
  if (previous?.lower === "session") return { ...token, weight: 0 };
  const isYear = /^20\d\d$/.test(token.root);
  if (!isLetter && (previous?.family === "month" || next?.family === "month"))
    return { ...token, kind: "date", family: isYear ? "year" : "day", weight: 0.6 };
  const follows = previous?.kind === "word" && previous.weight > 0 ? previous : undefined;
  const counts = next !== undefined && (UNIT.test(next.lower) || (follows?.isAction && next.weight > 0));
  if (follows && NUMBERED_NOUNS.has(follows.lower)) return asId(token, follows);
  if (counts && (next.weight > 0 || !next.lower.endsWith("s"))) return token;
  if (follows) return asId(token, follows);
  return /^\d{4,}$/.test(token.root) ? { ...token, kind: "id", family: "number", weight: ID_WEIGHT } : token;
}

function asId(token: Token, noun: Token): Token {
  if (/^\d{3,}$/.test(token.root)) return { ...token, kind: "id", family: "number", weight: ID_WEIGHT };
  const root = `${noun.root} ${token.lower.replace(/^0+(?=\d)/, "")}`;
  return { ...token, kind: "id", root, text: `${noun.text} ${token.text}`, family: noun.root, weight: 1 };
}

/** The first entry of a line that lists several tasks, or undefined if it is about one. */
function firstOfBundle(text: string): string | undefined {
  const label = ROLL_UP.exec(text)?.[0] ?? "";
  if (!label && !text.includes(";")) return undefined;
  const entries = text
    .slice(label.length)
    .replace(/\([^()]*\)/g, "")
    .split(label ? /[;,] / : "; ");
  return entries.length >= (label ? 2 : 3) ? entries[0] : undefined;
}
