import { hash } from "node:crypto";
import { compact } from "../collections.ts";
import type { SourceItem } from "../item.ts";
import type { Binding, Seen, Task } from "../task.ts";
import type { Entry } from "./entry.ts";

const DIGEST_LENGTH = 11;
const shortDigest = (text: string): string => hash("sha1", text, "base64url").slice(0, DIGEST_LENGTH);

/** The first half of a binding's digest. */
export function bodyDigest(body: string | undefined): string {
  return shortDigest(body?.toWellFormed() ?? "");
}

export function bodyDigestOf({ digest }: Pick<Binding, "digest">): string {
  return digest.slice(0, DIGEST_LENGTH);
}

/** The task fields that an item states and that later imports keep up to date. */
export function statedFields({ item, parent }: Entry): Partial<Task> | undefined {
  const workstream = item.workstream ?? item.client;
  if (!item.details && workstream === null && parent === undefined) return undefined;
  const { tier, expiresAt, verificationStatus, lastVerifiedAt, completedBy, ...lasting } = item.details ?? {};
  return compact({ ...lasting, workstream, client: item.client, parent });
}

function seenOf(entry: Entry): Seen | undefined {
  const { standing, date, client, workstream, aliases, handles } = entry.item;
  return compact({
    standing,
    date,
    client,
    workstream,
    aliases,
    handles,
    fields: statedFields(entry),
    links: entry.links,
  });
}

function digestWith(item: SourceItem, seen: Seen | undefined): string {
  const said = `${item.claim}\n${item.file}\n${item.ref}\n${item.title}`;
  const more = seen || item.proof ? JSON.stringify([seen, item.proof]) : "";
  return bodyDigest(item.body) + shortDigest(said + more);
}

/** Changes whenever anything that the item says does, except its line. */
export function digestOf(entry: Entry): string {
  return digestWith(entry.item, seenOf(entry));
}

/** The binding that records all that an entry says now. */
export function bindingOf(entry: Entry, leads: boolean, earlierCursor?: string): Binding {
  const { item } = entry;
  const seen = seenOf(entry);
  const { surface, key, file, title, claim } = item;
  const binding: Binding = { surface, key, file, title, claim, digest: digestWith(item, seen) };
  if (item.line !== null) binding.line = item.line;
  if (item.ref !== null && item.ref !== key) binding.ref = item.ref;
  if (leads) binding.leads = true;
  if (entry.evidence) binding.proven = true;
  if (seen) binding.seen = seen;
  if (!leads && item.body) binding.seen = { ...binding.seen, body: item.body };
  let historyCursor = earlierCursor;
  for (const { cursor } of item.history ?? [])
    if (historyCursor === undefined || cursor > historyCursor) historyCursor = cursor;
  if (historyCursor !== undefined) binding.seen = { ...binding.seen, historyCursor };
  return binding;
}
