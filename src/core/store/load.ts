import { chainHash, GENESIS_HASH } from "../chain.ts";
import { SpineError } from "../errors.ts";
import type { StoredEvent } from "../events.ts";
import { checkOf, EXPORT_FORMAT, EXPORT_VERSION } from "../export-records.ts";
import { logFault, rebuildStore } from "./audit.ts";
import { moveLines, raiseImportedCount } from "./import-state.ts";
import { Inserter } from "./inserter.ts";
import { RUNS } from "./runs.ts";
import type { Store } from "./store.ts";
import type { Fields } from "./table.ts";
import { EVENTS } from "./tables.ts";

const EVENT_TEXTS = Object.keys(EVENTS.fields).filter((field) => field !== "eventId");
const EDITED = "was edited, moved or inserted, or a line before it is missing";

/** A line's record. The brackets and commas that --json adds around the same lines are passed over. */
function recordIn(line: string): Fields | undefined {
  try {
    return JSON.parse(line.trim().replace(/^\[|[,\]]$/g, "")) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Fills an empty store from an export's lines, checking each as it comes. */
export class Loader {
  private readonly store: Store;
  private readonly file: string;
  private readonly events: Inserter;
  private readonly runs: Inserter;
  private line = 0;
  private eventId = 0;
  /** The hash or the check of the last record. */
  private link = GENESIS_HASH;
  private part: "header" | "log" | "rest" | "over" = "header";

  constructor(store: Store, file: string) {
    this.store = store;
    this.file = file;
    this.events = new Inserter(store, EVENTS, false);
    this.runs = new Inserter(store, RUNS, false);
  }

  /** Takes the next lines, in one transaction. */
  add(lines: string[]): void {
    this.store.write(() => {
      for (const line of lines) this.addLine(line);
      this.events.flush();
      this.runs.flush();
    });
  }

  finish(): void {
    if (this.part !== "over") throw this.refusal("is its last, and the export does not end there: the file was cut");
    const damage = this.store.read(() => logFault(this.store));
    if (damage) throw this.refusal(`does not fit the log: ${damage.message.slice(0, -1)}`, (damage.event ?? 0) + 1);
  }

  private addLine(line: string): void {
    this.line++;
    if (this.part === "over") {
      if (line.trim() === "") return;
      throw this.refusal("comes after the end of the export");
    }
    const fields = recordIn(line);
    if (this.part === "header") this.addHeader(fields);
    else if (!fields) throw this.refusal("is not JSON: the file was cut or edited");
    else if (fields.record === "event" && this.part === "log") this.addEvent(fields);
    else this.addChecked(fields);
  }

  private addHeader(header: Fields | undefined): void {
    if (header?.format !== EXPORT_FORMAT) throw this.refusal("is not an export's header");
    if (header.version !== EXPORT_VERSION) throw this.refusal("names a version that this release cannot read");
    this.part = "log";
  }

  private addEvent({ record, ...fields }: Fields): void {
    const event = fields as unknown as StoredEvent;
    const isWhole =
      Object.keys(fields).length === EVENT_TEXTS.length + 1 &&
      EVENT_TEXTS.every((field) => fields[field] === null || typeof fields[field] === "string");
    if (!isWhole || event.eventId !== ++this.eventId || chainHash(this.link, event) !== event.hash)
      throw this.refusal(EDITED);
    this.link = event.hash;
    this.events.add(event, "");
  }

  private addChecked({ check, ...checked }: Fields): void {
    this.link = checkOf(this.link, checked);
    if (check !== this.link) throw this.refusal(EDITED);
    if (this.part === "log") {
      // The log is whole, and line hints need the bindings that it gives.
      this.events.flush();
      rebuildStore(this.store);
    }
    const { record, ...fields } = checked;
    this.part = record === "end" ? "over" : "rest";
    if (record === "run") this.runs.add(fields, "");
    else if (record === "counter") raiseImportedCount(this.store, fields.value as number);
    else if (record === "line") moveLines(this.store, [fields as never]);
  }

  private refusal(fault: string, line: number = this.line): SpineError {
    const hint = "Nothing was loaded. Use a file as `spine export --out <file>` wrote it.";
    return new SpineError("bad-export", `${this.file}: line ${line} ${fault}.`, hint);
  }
}
