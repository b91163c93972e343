import { type Cell, foldName, type Table } from "../foreign-database/table.ts";

/** A row whose cells are taken one by one, so that whatever is left can be kept as text. */
export class Row {
  private readonly cells: Cell[];
  private readonly columns: string[];
  private readonly indexOf: (name: string) => number;

  /** Calls `visit` with each row of a table. */
  static each(table: Table, visit: (row: Row) => void): void {
    const folded = table.columns.map(foldName);
    const indexes = new Map<string, number>();
    const indexOf = (name: string): number => {
      if (!indexes.has(name)) indexes.set(name, folded.indexOf(foldName(name)));
      return indexes.get(name) as number;
    };
    table.scan(table.columns, (...cells) => visit(new Row(cells, table.columns, indexOf)));
  }

  private constructor(cells: Cell[], columns: string[], indexOf: (name: string) => number) {
    this.cells = cells;
    this.columns = columns;
    this.indexOf = indexOf;
  }

  /** The first of these cells that is filled in. */
  take(...names: string[]): string | undefined {
    return this.takeAs((text) => text, ...names);
  }

  /** The first of these cells that `parse` can read. One that it cannot read stays in the row. */
  takeAs<Value>(parse: (text: string) => Value | undefined, ...names: string[]): Value | undefined {
    for (const name of names) {
      const index = this.indexOf(name);
      const cell = index < 0 ? null : this.cells[index];
      const value = cell?.trim() ? parse(cell) : undefined;
      if (value === undefined) continue;
      this.cells[index] = null;
      return value;
    }
    return undefined;
  }

  /** The cells that nobody took, as `column: value`. */
  rest(): string[] {
    return this.cells.flatMap((cell, index) => (cell?.trim() ? `${this.columns[index]}: ${cell}` : []));
  }
}
