const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;
export type Style = keyof typeof STYLES;

// Styles travel as Unicode noncharacters and become escapes last, after users' own control characters are gone.
const STYLE_BASE = 0xfdd0;
const CODES: readonly number[] = [0, ...Object.values(STYLES)];
const MARKER = /[\ufdd0-\ufdd6]/g;
const CONTROL = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]|\p{Emoji_Presentation}/gu;

/** Text with nothing in it that a terminal would obey. */
export function inert(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(CONTROL, "\ufffd");
}

export function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : [...text.replace(MARKER, "").replace(WIDE, "..")].length;
}

/** Builds text for a terminal. `finish` makes it safe to print, whatever users' text is in it. */
export class Terminal {
  readonly columns: number;
  private readonly colour: boolean;

  constructor(colour = false, columns = 100) {
    this.colour = colour;
    this.columns = columns;
  }

  paint(style: Style, text: string): string {
    if (!this.colour || text === "") return text;
    return String.fromCharCode(STYLE_BASE + CODES.indexOf(STYLES[style])) + text + String.fromCharCode(STYLE_BASE);
  }

  /** Aligned columns. Those in `rightAligned`, by index, hold numbers. */
  table(rows: string[][], rightAligned: (column: number) => boolean = () => false): string[] {
    const widths: number[] = [];
    for (const row of rows)
      for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
    const pad = (cell: string, column: number): string => {
      const padding = " ".repeat((widths[column] ?? 0) - widthOf(cell));
      return rightAligned(column) ? padding + cell : cell + padding;
    };
    return rows.map((row) =>
      row
        .map(pad)
        .filter((_, column) => widths[column] !== 0)
        .join("  ")
        .trimEnd(),
    );
  }

  /** Indented lines under a bold title, or nothing where there are none. */
  section(title: string, lines: string[] = []): string[] {
    return lines.length > 0 ? [this.paint("bold", title), ...indented(lines)] : [];
  }

  finish(text: string): string {
    return inert(text).replace(MARKER, (marker) =>
      this.colour ? `\x1b[${CODES[marker.charCodeAt(0) - STYLE_BASE]}m` : "",
    );
  }
}

export function indented(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** Blocks of lines with a blank line between them. Empty blocks are left out. */
export function paragraphs(...blocks: (string[] | false | undefined)[]): string {
  return blocks.flatMap((lines) => (lines && lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n");
}

/** The line that ends a list which shows `shown` of `total` rows, if that is not all. */
export function moreLine(total: number, shown: number, note = ""): string[] {
  return total > shown ? [`and ${total - shown} more${note}`] : [];
}

export const SEE_JSON = "; --json has them all";
export const PAGING_HINT = "Use --limit and --offset for more.";
