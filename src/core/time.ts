export const DAY_MS = 86_400_000;

/** The time on the machine's clock, as YYYY-MM-DD HH:MM. */
export function localMinute(time: Date | string | number): string {
  const moment = new Date(time);
  return new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

/** The day on the machine's clock, as YYYY-MM-DD. Notes are named by local day. */
export function localDay(moment: Date): string {
  return localMinute(moment).slice(0, 10);
}

export function daysLater(moment: Date, days: number): Date {
  return new Date(moment.getTime() + days * DAY_MS);
}

/** Blocks the thread, for synchronous code that waits for a lock. */
export function sleep(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
