import { SpineError } from "./errors.ts";

const MOMENT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d?:\d\d)(:\d\d)?(\.\d{1,9})? ?(Z|[+-]\d\d:?\d\d)?)?$/i;

export function checkedDay(text: string): string {
  const day = new Date(`${text}T00:00:00Z`);
  if (!Number.isNaN(day.getTime()) && day.toISOString().slice(0, 10) === text) return text;
  throw new SpineError(
    "bad-date",
    `"${text}" is not a day in the form YYYY-MM-DD.`,
    "Write the year first, as in 2027-03-31.",
  );
}

/**
 * The first or last instant of a typed day, minute or second, as ISO 8601 in UTC. With no zone it is on the machine's
 * clock, as the times that Spine shows are.
 */
export function instantIn(typed: string, edge: "start" | "end"): string {
  const [, day, minute, second, fraction, zone = ""] = MOMENT.exec(typed.trim()) ?? [];
  const filler = edge === "end" ? ["23:59", ":59", ".999"] : ["00:00", ":00", ".000"];
  const clock = [minute?.padStart(5, "0"), second, fraction].map((part, index) => part ?? filler[index]).join("");
  const time = day ? Date.parse(`${checkedDay(day)}T${clock}${zone.toUpperCase()}`) : Number.NaN;
  if (!Number.isNaN(time)) return new Date(time).toISOString();
  const hint = 'Write it as 2027-03-31, "2027-03-31 14:30" or 2027-03-31T14:30:00Z.';
  throw new SpineError("bad-date", `"${typed}" is not a day or a time.`, hint);
}

/** When the local day `day`, or the one `later` days after it, begins. */
export function dayStart(day: string, later = 0): string {
  const start = new Date(`${checkedDay(day.trim())}T00:00:00`);
  start.setDate(start.getDate() + later);
  return start.toISOString();
}
