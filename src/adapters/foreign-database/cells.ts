import { plural, shorten } from "../../core/text.ts";
import type { Found } from "../adapter.ts";
import type { Cell } from "./table.ts";

const MAX_WARNINGS = 50;

/** Warnings about one database's cells. A column that is wrong in every row must not fill the report. */
export class RowWarnings {
  private readonly file: string;
  private readonly messages: string[] = [];
  private count = 0;

  constructor(file: string) {
    this.file = file;
  }

  add(row: string, message: string): void {
    if (++this.count <= MAX_WARNINGS) this.messages.push(`Row ${shorten(row)}: ${message}`);
  }

  /** The cell as `parse` reads it. A cell that is filled in but does not parse is reported and left out. */
  parsed<Value>(row: string, column: string, cell: Cell, parse: (text: string) => Value | undefined) {
    if (!cell) return undefined;
    const value = parse(cell);
    if (value === undefined)
      this.add(row, `${column} "${shorten(cell, 40)}" cannot be read and was left out. Correct it.`);
    return value;
  }

  problems(): Found["problems"] {
    const more = this.count - this.messages.length;
    const messages = more > 0 ? [...this.messages, `And ${plural(more, "more warning")} about rows.`] : this.messages;
    return messages.map((message) => ({ severity: "warning", file: this.file, line: null, message }));
  }
}

export function numberOf(text: string): number | undefined {
  const number = Number(text);
  return Number.isFinite(number) ? number : undefined;
}

/** A JSON array of texts or numbers. */
export function listOf(text: string): string[] | undefined {
  try {
    const list: unknown = JSON.parse(text) ?? [];
    const isFlat = Array.isArray(list) && list.every((entry) => ["string", "number"].includes(typeof entry));
    return isFlat ? list.map(String) : undefined;
  } catch {
    return undefined;
  }
}

/** The folder under `clients/` that a `clientId` cell names. */
export function clientOf(cell: Cell): string | null {
  return cell && cell !== "root" ? cell : null;
}
