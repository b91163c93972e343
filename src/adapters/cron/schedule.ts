import { shorten } from "../../core/text.ts";

const DAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const DAY_GROUPS = new Map([
  ["daily", "*"],
  ["weekdays", "1-5"],
  ["weekends", "0,6"],
]);
const LONG_DAY = /^(?:(?:sun|mon|tues|wednes|thurs|fri|satur)day|tues|weds|thurs?)$/;

export interface Schedule {
  patterns: string[];
  invalid?: string;
  /** A day name that only some runtimes accept. */
  longDay?: string | undefined;
}

const entriesOf = (list: string): string[] =>
  [...new Set(list.split(",").map((entry) => entry.trim()))].filter(Boolean);

/** A job's `time` and `days` as cron patterns that fire exactly when the runtime would. */
export function scheduleOf(time: string, days: string): Schedule {
  const clocks = clockFields(time.trim());
  if (!clocks) {
    const invalid = `The time "${shorten(time, 40)}" never fires. Write HH:MM, a comma list of them, every_<n>m or every_<n>h.`;
    return { patterns: [], invalid };
  }
  const names = entriesOf(days.toLowerCase());
  const weekdays = weekdayField(names);
  if (!weekdays) {
    const invalid = `The days "${shorten(days, 40)}" never match. Write daily, weekdays, weekends or a comma list of mon to sun.`;
    return { patterns: [], invalid };
  }
  return {
    patterns: clocks.map((clock) => `${clock} * * ${weekdays}`),
    longDay: names.find((name) => LONG_DAY.test(name)),
  };
}

function clockFields(time: string): string[] | undefined {
  const [, count, unit] = /^every_([1-9]\d*)([mh])$/.exec(time) ?? [];
  // An interval fires when it divides the clock's minute or hour, so every_90m is hourly and every_48h daily.
  if (unit === "m") return [Number(count) < 60 ? `*/${count} *` : "0 *"];
  if (unit === "h") return [Number(count) < 24 ? `0 */${count}` : "0 0"];
  const times = entriesOf(time);
  if (times.length === 0 || !times.every((entry) => /^(?:[01]\d|2[0-3]):[0-5]\d$/.test(entry))) return undefined;
  return times.map((entry) => `${Number(entry.slice(3))} ${Number(entry.slice(0, 2))}`);
}

function weekdayField(names: string[]): string | undefined {
  const group = DAY_GROUPS.get(names.join());
  if (group) return group;
  const numbers = names.map((name) => DAYS.indexOf(LONG_DAY.test(name) ? name.slice(0, 3) : name));
  return numbers.length === 0 || numbers.includes(-1) ? undefined : numbers.join();
}
