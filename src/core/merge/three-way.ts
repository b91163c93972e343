import { compact, sameData } from "../collections.ts";
import type { Draft, State } from "../events.ts";
import { partKey } from "../fold.ts";
import type { Moment } from "../rules.ts";
import type { Binding, Link, Patch, Status, Task } from "../task.ts";
import { completionRefusal, skipsGate } from "../workflow/gates.ts";
import { bindingOf, bodyDigest, bodyDigestOf } from "./binding.ts";
import { distinctLinks, isDurable, lastMention, sourcedStatus } from "./create-task.ts";
import type { Entry } from "./entry.ts";
import { catchesUp, sourceStatus } from "./source-status.ts";

/** A field that the store and a source both changed. The store's value stands until a person settles it. */
export interface Conflict {
  task: string;
  entry: Entry;
  field: string;
  store: unknown;
  source: unknown;
}

export type Side = "store" | "source";

export interface MergeContext {
  moment: Moment;
  /** The side that a person chose for a task's conflicts. */
  settled(taskId: string): Side | undefined;
  hasVanished(binding: Binding): boolean;
  /** Whether a file that proved a task is gone, so that the same proof in a new place should replace it. */
  evidenceIsGone(task: Task): boolean;
  conflicts: Conflict[];
}

/** An entry, what its source said before, and the binding that will be stored for it. */
interface Mention {
  entry: Entry;
  base: Binding | undefined;
  next: Binding;
  changedFields: string[];
  /** A field whose new value was not taken, since it would skip the task's review. */
  gatedField?: string;
}

/** Merges what a task's sources say now into the stored task, field by field. */
class TaskMerge {
  private readonly task: Task;
  private readonly state: State<Task>;
  private readonly context: MergeContext;
  private readonly mentions: Mention[];
  private readonly set: Patch<Task> = {};

  constructor(state: State<Task>, entries: Entry[], context: MergeContext) {
    this.task = state.row as Task;
    this.state = state;
    this.context = context;
    const stored = new Map(state.bindings?.map((binding) => [partKey("bindings", binding), binding]));
    this.mentions = entries.map((entry) => {
      const base = entry.known && stored.get(partKey("bindings", entry.known));
      return {
        entry,
        base,
        next: bindingOf(entry, base?.leads ?? false, base?.seen?.historyCursor),
        changedFields: [],
      };
    });
  }

  draft(): Draft | undefined {
    for (const mention of this.mentions) this.mergeFields(mention);
    this.mergeStatus();
    this.noteNewMentions();
    const changed = this.mentions.filter((mention) => this.settleAction(mention));
    const [newLinks, goneLinks] = this.mergeLinks();
    const moved = changed.flatMap(({ base, next }) =>
      base && base.key !== next.key ? [{ surface: base.surface, key: base.key }] : [],
    );
    const filled = <Part>(parts: Part[]): Part[] | undefined => (parts.length > 0 ? parts : undefined);
    const change = compact({
      set: Object.keys(this.set).length > 0 ? this.set : undefined,
      drop: compact({ bindings: filled(moved), links: filled(goneLinks) }),
      put: compact({ bindings: filled(changed.map(({ next }) => next)), links: filled(newLinks) }),
    });
    if (!change) return undefined;
    const type =
      this.set.status === "done" ? "completed" : changed.some(({ base }) => !base) ? "attached" : "source_changed";
    return { type, taskId: this.task.id, change };
  }

  private mergeFields(mention: Mention): void {
    const { base, next, entry } = mention;
    if (base?.leads) {
      if (this.mergeField(mention, "title", base.title, next.title)) next.title = base.title;
      if (bodyDigestOf(base) !== bodyDigestOf(next)) {
        const storeKeptBody = bodyDigest(this.task.body) === bodyDigestOf(base);
        // Only a digest of the old body is kept, so any value that is neither side's stands for an edited one.
        const held = this.mergeField(
          mention,
          "body",
          storeKeptBody ? this.task.body : Symbol(),
          entry.item.body || undefined,
        );
        if (held) next.digest = bodyDigestOf(base);
      }
    }
    const [before, after]: Record<string, unknown>[] = [base?.seen?.fields ?? {}, next.seen?.fields ?? {}];
    for (const field of Object.keys({ ...before, ...after })) {
      const held = this.mergeField(mention, field as keyof Task, before?.[field], after?.[field]);
      if (held) next.seen = { ...next.seen, fields: { ...next.seen?.fields, [field]: before?.[field] } };
    }
  }

  /** Returns true if the field is held as a conflict, in which case the binding must keep its old value. */
  private mergeField(mention: Mention, field: keyof Task, base: unknown, theirs: unknown): boolean {
    const ours = field in this.set ? (this.set[field] ?? undefined) : this.task[field];
    if (sameData(base, theirs) || sameData(ours, theirs)) return false;
    if (skipsGate(this.task, field, theirs)) {
      mention.gatedField = field;
      return false;
    }
    if (!sameData(ours, base)) {
      const side = mention.base?.leads ? this.context.settled(this.task.id) : "store";
      if (side === undefined) this.hold(mention, field, ours, theirs);
      if (side !== "source") return side === undefined;
    }
    Object.assign(this.set, { [field]: theirs ?? null });
    mention.changedFields.push(field);
    return false;
  }

  private hold({ entry, next }: Mention, field: string, store: unknown, source: unknown): void {
    this.context.conflicts.push({ task: this.task.id, entry, field, store, source });
    entry.action = "conflict";
    entry.reason = `the store and the source both changed its ${field}`;
    // A digest that matches no item brings the conflict up again on every import, with no event.
    next.digest = bodyDigestOf(next);
  }

  private mergeStatus(): void {
    const { task, mentions } = this;
    const bases = mentions.flatMap(({ base }) => base ?? []);
    const continued = new Set(bases);
    const elsewhere = (this.state.bindings ?? []).filter(
      (binding) => !continued.has(binding) && !this.context.hasVanished(binding),
    );
    const base = sourceStatus([...elsewhere, ...bases]);
    const theirs = sourceStatus([...elsewhere, ...mentions.map(({ next }) => next)]);
    const proof = mentions.find(({ entry }) => entry.evidence)?.entry.evidence;
    if (task.status === "done" && proof?.kind === "file" && this.context.evidenceIsGone(task))
      this.set.evidence = proof.value;

    const revives = task.status === "reaped" && mentions.some(({ base, entry }) => !base && isDurable(entry));
    const isGated =
      (theirs === "done" && !proof) || ((theirs === "done" || theirs === "reported_done") && !!completionRefusal(task));
    const sideSince = (before: Status, isRevival = false): Side | undefined => {
      if ((before === theirs && !isRevival) || catchesUp(task.status, before, theirs)) return "store";
      const provesClaim = task.status === "reported_done" && theirs === "done";
      const storeChanged = task.decidedAt !== undefined && !catchesUp(task.status, "pending", before) && !provesClaim;
      return storeChanged || isGated ? this.context.settled(task.id) : "source";
    };
    // New mentions are stored even in a conflict, so one is held only if the next import would still see it.
    const side =
      sideSince(base, revives) ??
      sideSince(sourceStatus([...elsewhere, ...mentions.map((one) => one.base ?? one.next)]));
    if (side === "source" && task.status !== "done" && !isGated) this.takeStatus(theirs);
    else if (side === undefined) this.holdStatus(theirs);
  }

  private takeStatus(status: Status): void {
    const entries = this.mentions.map(({ entry }) => entry);
    Object.assign(this.set, sourcedStatus(this.task, status, entries, this.context.moment));
    for (const mention of this.mentions) if (saysAnotherStatus(mention)) mention.changedFields.push("status");
  }

  private holdStatus(theirs: Status): void {
    for (const mention of this.mentions) {
      const { base, next } = mention;
      if (!base || !saysAnotherStatus(mention)) continue;
      this.hold(mention, "status", this.task.status, theirs);
      next.claim = base.claim;
      if (base.proven) next.proven = true;
      else delete next.proven;
    }
  }

  private noteNewMentions(): void {
    const { task } = this;
    const added = this.mentions.filter(({ base }) => !base).map(({ entry }) => entry);
    const lastMentioned = lastMention(added, task.lastMentioned);
    if (lastMentioned !== task.lastMentioned) this.set.lastMentioned = lastMentioned ?? null;
    if (task.tier === "ephemeral" && added.some(isDurable))
      Object.assign(this.set, { tier: "durable", expiresAt: null });
  }

  /** Gives the entry its action. Returns whether its binding must be written. */
  private settleAction({ entry, base, next, changedFields, gatedField }: Mention): boolean {
    entry.status = this.set.status ?? this.task.status;
    if (!base) return true;
    const changed = !sameData({ ...base, line: 0 }, { ...next, line: 0 });
    if (entry.action === "conflict") return changed;
    entry.action = changed ? "update" : "unchanged";
    if (!changed) entry.reason = null;
    else if (gatedField) entry.reason = `the task keeps its ${gatedField}, since only a review opens its gate`;
    else if (changedFields.length > 0) entry.reason = `the source changed its ${changedFields.join(", ")}`;
    else if (base.key !== next.key) entry.reason = "moved, renumbered or reworded";
    else
      entry.reason =
        next.claim === base.claim
          ? "the source changed"
          : `the source now says ${next.claim}; the task stays ${entry.status}`;
    return changed;
  }

  private mergeLinks(): [added: Link[], removed: Link[]] {
    const nameOf = (link: Link): string => partKey("links", link);
    const before = this.mentions.flatMap(({ base }) => base?.seen?.links ?? []);
    const after = this.mentions.flatMap(({ entry }) => entry.links ?? []);
    const [was, is, stored] = [before, after, this.state.links ?? []].map((links) => new Set(links.map(nameOf)));
    return [
      distinctLinks(after.filter((link) => !was?.has(nameOf(link)) && !stored?.has(nameOf(link)))),
      distinctLinks(before.filter((link) => !is?.has(nameOf(link)) && stored?.has(nameOf(link)))),
    ];
  }
}

function saysAnotherStatus({ base, next }: Mention): boolean {
  return base?.claim !== next.claim || base.proven !== next.proven;
}

/** The event that brings a stored task up to date with `entries`, or undefined if it already is. */
export function mergeTask(state: State<Task>, entries: Entry[], context: MergeContext): Draft | undefined {
  return new TaskMerge(state, entries, context).draft();
}
