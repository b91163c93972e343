import { hash, randomBytes } from "node:crypto";
import type { StoredEvent } from "./events.ts";

export const GENESIS_HASH = "";

const SALT_LENGTH = 22;
let saltPool = "";
let saltOffset = 0;

/** 132 random bits. They are drawn in bulk, since an import needs one salt an event. */
export function nextSalt(): string {
  if (saltOffset + SALT_LENGTH > saltPool.length) {
    saltPool = randomBytes(3072).toString("base64url");
    saltOffset = 0;
  }
  saltOffset += SALT_LENGTH;
  return saltPool.slice(saltOffset - SALT_LENGTH, saltOffset);
}

// The length prefix keeps one field from being read as part of the next.
const field = (value: string | null): string => (value === null ? "-" : `${value.length}:${value}`);

/** The salted digest of an event's free text, which outlives the text. */
export function textDigest(event: Omit<StoredEvent, "hash">): string {
  if (event.salt === null) return event.digest ?? "";
  return hash("sha256", field(event.salt) + field(event.note) + field(event.evidence) + field(event.data), "base64url");
}

export function chainHash(previousHash: string, event: Omit<StoredEvent, "hash">): string {
  const subject = field(event.taskId) + field(event.sessionId);
  const fact = field(event.eventType) + field(event.fromValue) + field(event.toValue);
  const origin = field(event.ts) + field(event.actor) + field(event.runId);
  return hash("sha256", `${previousHash}|${event.eventId}|${subject}${fact}${origin}${textDigest(event)}`, "base64url");
}
