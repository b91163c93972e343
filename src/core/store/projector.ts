import { PART_KEYS, type PartName, type State } from "../events.ts";
import { Inserter } from "./inserter.ts";
import type { Store } from "./store.ts";
import type { Subject } from "./subjects.ts";
import { columnOf, encodeField, type Fields, type Table } from "./table.ts";
import { PART_TABLES } from "./tables.ts";

/** Writes the difference between two states of a subject to the projection tables. */
export class Projector {
  private readonly store: Store;
  private readonly inserters = new Map<Table, Inserter>();

  constructor(store: Store) {
    this.store = store;
  }

  /** New rows are buffered: call `flush` before reading, and before writing the same subject again. */
  project(subject: Subject, before: State, after: State): void {
    if (subject.rowTable && before.row !== after.row)
      this.projectRow(subject.rowTable, subject.id, before.row, after.row);
    for (const name of subject.parts) {
      if (before[name] !== after[name]) this.projectParts(name, subject.id, before[name], after[name] ?? []);
    }
  }

  flush(): void {
    for (const inserter of this.inserters.values()) inserter.flush();
  }

  private projectRow(table: Table, id: string, before: object | undefined, after: object | undefined): void {
    if (!after) this.store.prepare(`DELETE FROM ${table.name} WHERE id = ?`).run(id);
    else if (!before) this.inserter(table, false).add(after, id);
    else this.updateRow(table, id, before as Fields, after as Fields);
  }

  private updateRow(table: Table, id: string, before: Fields, after: Fields): void {
    const changed = Object.keys({ ...before, ...after }).filter((field) => before[field] !== after[field]);
    if (changed.length === 0) return;
    const assignments = changed.map((field) => `${columnOf(field)} = ?`).join();
    const values = changed.map((field) => encodeField(table.fields[field], after[field]));
    this.store.prepare(`UPDATE ${table.name} SET ${assignments} WHERE id = ?`).run(values, id);
  }

  private projectParts(name: PartName, id: string, before: object[] | undefined, after: object[]): void {
    const table = PART_TABLES[name];
    const stored = before && new Set(before);
    if (before) {
      const kept = new Set(after);
      const matches = PART_KEYS[name].map((field) => `${columnOf(field)} = ?`).join(" AND ");
      const remove = this.store.prepare(`DELETE FROM ${table.name} WHERE ${table.subjectColumn} = ? AND ${matches}`);
      for (const part of before) {
        if (!kept.has(part)) remove.run(id, ...PART_KEYS[name].map((field) => (part as Fields)[field]));
      }
    }
    for (const part of after) if (!stored?.has(part)) this.inserter(table, true).add(part, id);
  }

  private inserter(table: Table, withSubject: boolean): Inserter {
    let inserter = this.inserters.get(table);
    if (!inserter) {
      inserter = new Inserter(this.store, table, withSubject);
      this.inserters.set(table, inserter);
    }
    return inserter;
  }
}
