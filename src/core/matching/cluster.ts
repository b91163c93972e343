import { normalise } from "../text.ts";
import type { MatchTarget, Mention } from "./mention.ts";
import { isRow } from "./rows.ts";
import type { Term, Wording } from "./wording.ts";

/** Work that comes up again this long after it was closed, and after a silence, is a new round of it. */
const DAYS_UNTIL_RECURRENCE = 10;
const DAYS_OF_SILENCE = 6;

/** A mention with what is worked out once for it. */
export interface Entry {
  mention: Mention;
  /** Its normalised text. */
  key: string;
  /** Days since 1970, where it is dated. */
  day: number | undefined;
  /** The normalised workstream that keeps it apart from tasks of another. */
  workstream: string | null;
}

export function dayOf(date: string | null): number | undefined {
  return date ? Date.parse(date) / 86_400_000 : undefined;
}

/** The mentions that are one task so far. */
export class Cluster {
  readonly target: MatchTarget;
  /** The wording that it started with. Later ones may not contradict it, so that a cluster cannot drift. */
  origin: Wording | undefined;
  readonly terms = new Set<Term>();
  lastDay: number | undefined;
  isClosed = false;
  private closedDay: number | undefined;
  private workstream: string | null = null;
  private readonly rowSurfaces: Mention["surface"][] = [];
  private readonly keyByList = new Map<string, string>();

  constructor(target: MatchTarget) {
    this.target = target;
  }

  add({ mention, key, day, workstream }: Entry): void {
    if (isRow(mention)) this.rowSurfaces.push(mention.surface);
    else if (mention.list !== null) this.keyByList.set(mention.list, key);
    this.workstream ??= workstream;
    if (day === undefined || day >= (this.lastDay ?? day)) this.isClosed = mention.closed;
    if (day === undefined) return;
    this.lastDay = Math.max(day, this.lastDay ?? day);
    if (mention.closed) this.closedDay = Math.max(day, this.closedDay ?? day);
  }

  /** Whether anything but its words keeps the entry out. */
  admits({ mention, key, day, workstream }: Entry): boolean {
    if (this.rowSurfaces.includes(mention.surface)) return false;
    if (mention.list !== null && (this.keyByList.get(mention.list) ?? key) !== key) return false;
    if (workstream !== null && this.workstream !== null && workstream !== this.workstream) return false;
    if (day === undefined || this.closedDay === undefined) return true;
    return day - this.closedDay <= DAYS_UNTIL_RECURRENCE || day - (this.lastDay ?? day) <= DAYS_OF_SILENCE;
  }

  /** Whether the two are known to be different tasks. */
  standsBeside(other: Cluster): boolean {
    if (other.keyByList.size < this.keyByList.size) return other.standsBeside(this);
    for (const list of this.keyByList.keys()) if (other.keyByList.has(list)) return true;
    return this.rowSurfaces.some((surface) => other.rowSurfaces.includes(surface));
  }
}

export function firmWorkstream({ surface, workstream, client, list }: Mention): string | null {
  // Threads are carried into other projects' sessions, and a registry entry that is gone may have changed section.
  if (surface === "sessions" || (surface === "registry" && list === null)) return null;
  // A client's name stands in where there is no workstream.
  return workstream === null || workstream === client ? null : normalise(workstream);
}
