import type { ComponentChildren, VNode } from "preact";
import { type Claim, errorsFirst, type Problem, place } from "../../../core/item.ts";
import type { Status } from "../../../core/task.ts";
import { bounded } from "../../../pipelines/reports/bounded.ts";

export type Tone = "good" | "warn" | "bad" | "info" | "other" | "plain";

const TONES: Partial<Record<Status | Claim, Tone>> = {
  done: "good",
  reported_done: "warn",
  in_progress: "info",
  active: "info",
  blocked: "bad",
  escalated: "bad",
  failed: "bad",
  conflict: "bad",
};

export const formatCount = (count: number): string => count.toLocaleString("en");

export function statusLabel(status: string): string {
  return status === "reported_done" ? "done, unproven" : status.replaceAll("_", " ");
}

export function Badge({ tone = "plain", children }: { tone?: Tone | undefined; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function StatusBadge({ status }: { status: Status | Claim }): VNode {
  return <Badge tone={TONES[status]}>{statusLabel(status)}</Badge>;
}

/** One of Spine's own sentences, with what it puts in backticks set as a command. */
export function Sentence({ text }: { text: string }): VNode {
  return <>{text.split("`").map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}</>;
}

interface PanelProps {
  title: string;
  about?: ComponentChildren;
  /** Shown at the far end of the heading. */
  aside?: ComponentChildren;
  /** Makes it a disclosure that starts closed. */
  folded?: boolean;
  children: ComponentChildren;
}

export function Panel({ title, about, aside, folded, children }: PanelProps): VNode {
  const heading = (
    <>
      <h2>{title}</h2>
      {about && <span class="soft">{about}</span>}
      {aside && <span class="push">{aside}</span>}
    </>
  );
  return folded ? (
    <details class="panel" aria-label={title}>
      <summary>{heading}</summary>
      {children}
    </details>
  ) : (
    <section class="panel" aria-label={title}>
      <header class="line">{heading}</header>
      {children}
    </section>
  );
}

export function Empty({ text }: { text: string }): VNode {
  return (
    <p class="empty">
      <Sentence text={text} />
    </p>
  );
}

export function Note({ text }: { text: string | undefined | false }): VNode | null {
  return text ? (
    <p class="padded soft">
      <Sentence text={text} />
    </p>
  ) : null;
}

interface TileProps {
  label: string;
  value: string | number;
  note?: string | undefined;
  tone?: Tone | false;
}

export function Tile({ label, value, note, tone }: TileProps): VNode {
  return (
    <div class={`panel tile ${tone || ""}`}>
      <span class="soft">{label}</span>
      <strong>{typeof value === "number" ? formatCount(value) : value}</strong>
      {note && (
        <small class="soft">
          <Sentence text={note} />
        </small>
      )}
    </div>
  );
}

interface TableProps {
  columns: string[];
  rows: ComponentChildren[][];
  /** The first of the columns that hold numbers. */
  numbersFrom?: number;
}

export function Table({ columns, rows, numbersFrom = Infinity }: TableProps): VNode {
  const align = (column: number): string | undefined => (column >= numbersFrom ? "number" : undefined);
  return (
    <div class="scrolls">
      <table>
        <thead>
          <tr>
            {columns.map((name, column) => (
              <th key={name} scope="col" class={align(column)}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column} class={align(column)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Users' text, which may hold one very long word or run right to left. */
export function Words({ children }: { children: ComponentChildren }): VNode {
  return <span class="words">{children}</span>;
}

export function Place({ at }: { at: { file: string; line: number | null } }): VNode {
  return <span class="mono soft words">{place(at)}</span>;
}

export function Problems({ problems }: { problems: Problem[] }): VNode | null {
  if (problems.length === 0) return null;

  const { shown, note } = bounded(errorsFirst(problems), "problem");
  const hasErrors = shown[0]?.severity === "error";
  const about = hasErrors ? "nothing is inferred from a source that could not be read" : formatCount(problems.length);
  return (
    <Panel title={hasErrors ? "Problems" : "Warnings"} about={about} folded={!hasErrors}>
      <ul class="rows">
        {shown.map((problem, index) => (
          <li key={index} class="padded line">
            <Badge tone={problem.severity === "error" ? "bad" : "warn"}>{problem.severity}</Badge>
            <Place at={problem} />
            <Words>{problem.message}</Words>
          </li>
        ))}
      </ul>
      <Note text={note} />
    </Panel>
  );
}
