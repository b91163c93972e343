import { EPHEMERAL_DAYS, nonBlank } from "../../core/rules.ts";
import type { Patch, Task, Tier } from "../../core/task.ts";
import { oneLine } from "../../core/text.ts";
import { daysLater } from "../../core/time.ts";
import { checkedDay } from "../../core/typed-time.ts";

const TEXT_FIELDS = [
  "body",
  "workstream",
  "owner",
  "complexity",
  "domain",
  "riskTier",
  "market",
  "brand",
  "notes",
] as const;

/** The fields that `create` and `update` share. An empty text clears its field. */
export type FieldInput = { [Field in (typeof TEXT_FIELDS)[number] | "title" | "due"]?: string | undefined } & {
  tier?: Tier | undefined;
};

export function patchOf(input: FieldInput, now: Date, task?: Task): Patch<Task> {
  const patch: Patch<Task> = {};
  for (const field of TEXT_FIELDS) {
    const text = input[field];
    if (text !== undefined) patch[field] = text.trim() === "" ? null : text;
  }
  if (input.title !== undefined) patch.title = oneLine(nonBlank(input.title, "title"));
  if (input.due !== undefined) patch.due = input.due.trim() === "" ? null : checkedDay(input.due.trim());
  if (input.tier !== undefined && input.tier !== task?.tier) {
    patch.tier = input.tier;
    patch.expiresAt = input.tier === "ephemeral" ? daysLater(now, EPHEMERAL_DAYS).toISOString() : null;
  }
  return patch;
}
