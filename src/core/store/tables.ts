import type { PartName, StoredEvent } from "../events.ts";
import type { Binding, Link, Mark, Task } from "../task.ts";
import { CLAIMS_TABLE } from "./session-tables.ts";
import type { Codec, Table } from "./table.ts";

const plain = <Field extends string>(...fields: Field[]): Record<Field, Codec> =>
  Object.fromEntries(fields.map((field) => [field, "plain"])) as Record<Field, Codec>;

export const TASKS: Table = {
  name: "tasks",
  subjectColumn: "id",
  fields: {
    ...plain("id", "seq", "title", "body", "status", "kind", "tier", "origin", "createdAt", "updatedAt"),
    ...plain(
      "workstream",
      "client",
      "workspace",
      "parent",
      "ordinal",
      "complexity",
      "domain",
      "owner",
      "market",
      "brand",
    ),
    ...plain("riskTier", "gateStatus", "due", "expiresAt", "evidence", "evidenceKind", "verificationStatus"),
    ...plain("lastVerifiedAt", "startedAt", "completedAt", "completedBy", "decidedAt", "reason", "lastMentioned"),
    ...plain("mergedInto", "sessionId", "result", "notes", "cost", "planSummary", "step", "archivedAt", "erasedAt"),
    definitionOfDone: "json",
    state: "json",
    criteriaResults: "json",
    artifacts: "json",
    flow: "json",
  } satisfies Record<keyof Task, Codec>,
};

export const PART_TABLES: Readonly<Record<PartName, Table>> = {
  bindings: {
    name: "bindings",
    subjectColumn: "task_id",
    fields: {
      ...plain("surface", "key", "file", "line", "ref", "title", "claim", "digest"),
      leads: "flag",
      proven: "flag",
      seen: "json",
    } satisfies Record<keyof Binding, Codec>,
  },
  links: {
    name: "task_links",
    subjectColumn: "from_task",
    fields: plain("linkType", "toTask") satisfies Record<keyof Link, Codec>,
  },
  marks: {
    name: "marks",
    subjectColumn: "task_id",
    fields: plain("kind", "key", "value") satisfies Record<keyof Mark, Codec>,
  },
  claims: CLAIMS_TABLE,
};

export const EVENTS: Table = {
  name: "task_events",
  subjectColumn: "task_id",
  fields: {
    ...plain("eventId", "taskId", "sessionId", "ts", "actor", "eventType", "fromValue", "toValue", "runId"),
    ...plain("note", "evidence", "data", "salt", "digest", "hash"),
  } satisfies Record<keyof StoredEvent, Codec>,
};
