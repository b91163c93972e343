import type { Statement } from "better-sqlite3";

export type Fields = Record<string, unknown>;
/** How a field is kept: as it is, as JSON text, or as 1 for true. */
export type Codec = "plain" | "json" | "flag";

/** A projection table. Its columns are its fields in snake case. */
export interface Table {
  name: string;
  /** The column that holds the subject's id. */
  subjectColumn: string;
  fields: Readonly<Record<string, Codec>>;
}

export function columnOf(field: string): string {
  return field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}

export function encodeField(codec: Codec | undefined, value: unknown): unknown {
  if (value === undefined || value === null) return null;
  if (codec === "plain") return value;
  return codec === "json" ? JSON.stringify(value) : Number(value);
}

/** Reads the given fields of matching rows, leaving out those that are NULL. `tail` is the SQL after the table. */
export function* selectRows<Row>(
  prepare: (sql: string) => Statement,
  table: Table,
  fields: readonly string[],
  tail: string,
  parameters: readonly unknown[],
): Generator<Row> {
  const statement = prepare(`SELECT ${fields.map(columnOf).join()} FROM ${table.name} ${tail}`);
  const codecs = fields.map((field) => table.fields[field]);
  for (const values of statement.raw(true).iterate(parameters) as Iterable<unknown[]>) {
    const row: Fields = {};
    for (let index = 0; index < fields.length; index++) {
      const value = values[index];
      if (value === null) continue;
      const codec = codecs[index];
      row[fields[index] as string] =
        codec === "json" ? JSON.parse(value as string) : codec === "flag" ? value === 1 : value;
    }
    yield row as Row;
  }
}
