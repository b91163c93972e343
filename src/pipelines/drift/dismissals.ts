import { hash } from "node:crypto";
import type { Finding } from "../../core/finding.ts";
import { marksOfKind } from "../../core/store/marks.ts";
import type { Store } from "../../core/store/store.ts";
import type { Mark } from "../../core/task.ts";

/** On a task, keyed by a finding's kind. The value is a digest of the facts that were dismissed. */
const DISMISSED_MARK = "dismissed";

type Facts = Pick<Finding, "kind" | "title" | "status"> & Partial<Finding>;

const keyOf = ({ kind, other }: Facts): string => (other ? `${kind} ${other.task}` : kind);

/** What a person judged. Files and lines are left out, so that moving the words changes nothing. */
function factsOf({ kind, title, status, evidence, locations = [], message = "", offered, other }: Facts): unknown[] {
  if (kind === "unproven-done") return [title];
  if (kind === "possible-duplicate") return [title, status, other?.title, other?.status];
  const said = locations.map(({ surface, claim, words }) => `${surface} ${claim} ${words}`).sort();
  const why = kind === "conflict" || kind.startsWith("job-") ? message.replace(/\.md:\d+/g, "") : undefined;
  return [title, status, evidence !== undefined, said, why, offered?.value, kind === "missing-evidence" && evidence];
}

export function dismissalOf(finding: Facts): Mark {
  const value = hash("sha256", JSON.stringify(factsOf(finding)), "base64url").slice(0, 22);
  return { kind: DISMISSED_MARK, key: keyOf(finding), value };
}

export function dismissalTest(store: Store): (finding: Finding) => boolean {
  const marks = new Map(
    marksOfKind(store, DISMISSED_MARK).map(({ taskId, key, value }) => [`${taskId} ${key}`, value]),
  );
  return (finding) => {
    const dismissed = marks.size > 0 ? marks.get(`${finding.task} ${keyOf(finding)}`) : undefined;
    return dismissed !== undefined && dismissed === dismissalOf(finding).value;
  };
}

export function hasDismissals(store: Store): boolean {
  return marksOfKind(store, DISMISSED_MARK).length > 0;
}
