import { compact } from "../collections.ts";
import type { Change, Draft } from "../events.ts";
import { partKey } from "../fold.ts";
import { isClosing, type Surface } from "../item.ts";
import { type Moment, statusPatch } from "../rules.ts";
import type { Link, Patch, Status, Task } from "../task.ts";
import { bindingOf, statedFields } from "./binding.ts";
import type { Entry } from "./entry.ts";
import { sourceStatus } from "./source-status.ts";

/** The fields for a status that sources gave: dated and credited to the source that said it. */
export function sourcedStatus(task: Partial<Task>, status: Status, entries: Entry[], { ts }: Moment): Patch<Task> {
  if (status === "pending" && task.status === undefined) return { status };
  const witness = entries.find(({ evidence }) => evidence) ?? entries.find(({ item }) => isClosing(item.claim));
  const { item } = witness ?? (entries[0] as Entry);
  const saidAt = item.completedAt ?? (item.date && `${item.date}T12:00:00.000Z`);
  const moment = {
    actor: item.details?.completedBy ?? (item.surface satisfies Surface),
    ts: (witness && saidAt) || ts,
  };
  const patch = statusPatch(task, status, moment, status === "done" ? witness?.evidence : undefined);
  if (task.decidedAt) patch.decidedAt = null;
  return patch;
}

/** The latest day among `entries` and `since`, or undefined once any source without dates holds the task. */
export function lastMention(entries: Entry[], since: string | undefined): string | undefined {
  let latest = since;
  for (const { item } of entries) {
    if (latest === undefined || item.date === undefined) return undefined;
    if (item.date > latest) latest = item.date;
  }
  return latest;
}

export function isDurable({ item }: Entry): boolean {
  return item.details?.tier !== "ephemeral" && item.standing !== "mention";
}

export function distinctLinks(links: Link[]): Link[] {
  return [...new Map(links.map((link) => [partKey("links", link), link])).values()];
}

/** The event that creates the task of `lead`, bound to all of `entries`. */
export function creationOf(lead: Entry, entries: Entry[], moment: Moment): Draft {
  const { item } = lead;
  const bindings = entries.map((entry) => bindingOf(entry, entry === lead));
  const status = (entries.length === 1 && item.firstStatus) || sourceStatus(bindings);
  const tier = item.details?.tier === "ephemeral" && !entries.some(isDurable) ? "ephemeral" : "durable";
  const set: Patch<Task> = { title: item.title, kind: item.kind, tier, origin: item.surface };
  if (item.body) set.body = item.body;
  const createdAt = item.createdAt ?? (item.date && `${item.date}T12:00:00.000Z`);
  if (createdAt) set.createdAt = createdAt;
  if (item.date) set.lastMentioned = lastMention(entries, "");
  Object.assign(set, sourcedStatus({}, status, entries, moment));
  const links: Link[] = [];
  for (const entry of entries) {
    for (const link of entry.links ?? []) links.push(link);
    if (entry !== lead) Object.assign(set, statedFields(entry));
    entry.status = status;
  }
  Object.assign(set, statedFields(lead));
  if (item.details) {
    const { expiresAt, verificationStatus, lastVerifiedAt } = item.details;
    Object.assign(
      set,
      compact({ expiresAt: tier === "ephemeral" ? expiresAt : undefined, verificationStatus, lastVerifiedAt }),
    );
  }
  const change: Change = { set, put: links.length > 0 ? { bindings, links: distinctLinks(links) } : { bindings } };
  return { type: "created", taskId: lead.task as string, change };
}
