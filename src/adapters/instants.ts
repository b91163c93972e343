// Days up to the 28th exist in every month, so most stamps need no Date to check them.
const SURELY_CANONICAL = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;
const STAMP = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;
const EPOCH = /^(?:\d{9,10}|(\d{12,13}))(?:\.\d+)?$/;

/** A time written by a program, as ISO 8601 in UTC. One with no zone is UTC, as SQLite writes it. */
export function instantOf(text: string): string | undefined {
  if (SURELY_CANONICAL.test(text)) return text;
  const stamp = STAMP.exec(text.trim());
  const epoch = stamp ? null : EPOCH.exec(text);
  const time = stamp
    ? Date.parse(`${stamp[1]}T${stamp[2] ?? "00:00"}${stamp[3] ?? "Z"}`)
    : Number(epoch?.[0]) * (epoch?.[1] ? 1 : 1000);
  if (Number.isNaN(time) || (stamp?.[1] && !dayExists(stamp[1]))) return undefined;
  const instant = new Date(time).toISOString();
  // A zone can carry a time past the four-digit years, where it would no longer sort as text.
  return /^\d/.test(instant) ? instant : undefined;
}

// Date.parse takes 31 February for a day in March.
const dayExists = (day: string): boolean => new Date(day).getUTCDate() === Number(day.slice(8));

/** The day of a date or time written by a program, as YYYY-MM-DD. A written day is kept, whatever its zone. */
export function dayOf(text: string): string | undefined {
  const instant = instantOf(text);
  return instant && (STAMP.exec(text.trim())?.[1] ?? instant.slice(0, 10));
}
