/** A date in a text. One that cannot be settled has `doubt` in place of `day`. */
export interface WrittenDate {
  start: number;
  length: number;
  /** YYYY-MM-DD. */
  day?: string;
  /** no-year: "5 Aug". ambiguous: "01/02/2026". impossible: "2026-02-30". */
  doubt?: "no-year" | "ambiguous" | "impossible";
}

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const MONTH =
  "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
const ORDINAL = "(?:st|nd|rd|th)?";
const SPELLINGS = [
  String.raw`(?<y1>\d{4})[-/.](?<m1>\d\d?)[-/.](?<d1>\d\d?)(?:T[\d:.]+(?:Z|[+-]\d\d:?\d\d)?)?`,
  String.raw`(?<first>\d\d?)(?:[-/.](?=\d\d?[-/.]\d{4})|/(?=\d\d?/))(?<second>\d\d?)[-/.](?<y2>\d{4}|\d\d)`,
  String.raw`(?<d3>\d\d?)${ORDINAL}(?:\.? {1,3}|-| of )(?<m3>${MONTH})(?:(?:\.?,? {1,3}|-)(?<y3>\d{4})|-(?<short>\d\d))?`,
  String.raw`(?<m4>${MONTH})\.? {1,3}(?<d4>\d\d?)${ORDINAL}(?:,? {1,3}(?<y4>\d{4}))?`,
];
const DATE = new RegExp(`(?<![a-z0-9])(?:${SPELLINGS.join("|")})(?![a-z0-9])`, "i");

/** The first date in a text, in any usual spelling. It never guesses a year, or which number is the month. */
export function findDate(text: string): WrittenDate | undefined {
  const found = DATE.exec(text);
  if (!found?.groups) return undefined;
  const { y1, m1, d1, first, second, y2, d3, m3, y3, short, m4, d4, y4 } = found.groups;
  const span = { start: found.index, length: found[0].length };
  const year = y1 ?? y2 ?? y3 ?? short ?? y4;
  if (year === undefined) return { ...span, doubt: "no-year" };
  const name = (m3 ?? m4)?.slice(0, 3).toLowerCase();
  let [month, day] = [name ? MONTHS.indexOf(name) + 1 : Number(m1), Number(d1 ?? d3 ?? d4)];
  if (first !== undefined) {
    [month, day] = [Math.min(Number(first), Number(second)), Math.max(Number(first), Number(second))];
    if (day <= 12 && day !== month) return { ...span, doubt: "ambiguous" };
  }
  const date = new Date(Date.UTC(Number(year.padStart(4, "20")), month - 1, day));
  if (date.getUTCMonth() !== month - 1 || year.startsWith("00")) return { ...span, doubt: "impossible" };
  return { ...span, day: date.toISOString().slice(0, 10) };
}

/** The first date in a text as YYYY-MM-DD, if it is certain. */
export function dayIn(text: string): string | undefined {
  return findDate(text)?.day;
}

const DOUBTS = {
  "no-year": "has no year",
  ambiguous: "could be day first or month first",
  impossible: "is not in the calendar",
};

/** The message of a warning about a date that `findDate` found in `text` and could not settle. */
export function dateWarning(text: string, { start, length, doubt }: WrittenDate): string | undefined {
  return (
    doubt &&
    `The date "${text.slice(start, start + length)}" ${DOUBTS[doubt]}, so it was left unset. Write it as YYYY-MM-DD.`
  );
}
