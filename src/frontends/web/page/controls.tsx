import type { VNode } from "preact";
import { localMinute } from "../../../core/time.ts";
import { Sentence } from "../shared/parts.tsx";
import type { Reason, Reply } from "./api.ts";

export const READING = "Reading the sources…";
export const NO_SOURCE = "No task source was found. `spine import --dry-run` says where Spine looks.";
export const NO_STORE = "There is no store yet. Run `spine import` to bring your tasks in.";

/** A refusal, in the words that the command line gives. */
export function Refused({ error }: { error: Reason | undefined }): VNode | null {
  return error ? (
    <p class="refusal words" role="alert">
      <strong>{error.message}</strong> <Sentence text={error.hint} />
    </p>
  ) : null;
}

/** What stands in for a reply until it has a value. */
export function Waiting({ reply, text = "Loading…" }: { reply: Reply<unknown>; text?: string }): VNode {
  return reply.error ? <Refused error={reply.error} /> : <p class="empty waiting">{text}</p>;
}

const UNITS = [
  ["year", 31_557_600],
  ["month", 2_629_800],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;
const RELATIVE = new Intl.RelativeTimeFormat("en");

export function ago(at: string): string {
  const seconds = (Date.parse(at) - Date.now()) / 1000;
  const [unit, length] = UNITS.find(([, span]) => Math.abs(seconds) >= span) ?? [];
  return unit && length ? RELATIVE.format(Math.trunc(seconds / length), unit) : "just now";
}

export function minuteOf(at: string): string {
  return Number.isNaN(Date.parse(at)) ? at : localMinute(at);
}

export function Ago({ at }: { at: string }): VNode {
  return (
    <time class="soft nowrap" dateTime={at} title={minuteOf(at)}>
      {ago(at)}
    </time>
  );
}
