import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../../../core/text.ts";
import { Empty, formatCount, Note, Panel, Place, Words } from "../shared/parts.tsx";
import { useRead, useWriter } from "./api.ts";
import { Refused, Waiting } from "./controls.tsx";

const MOST_LINES = 2000;
const MOST_ROWS = 100;

const FILE_HEADER = /^\+\+\+ ("?)b\//;

function lineClass(line: string): string | undefined {
  return FILE_HEADER.test(line) ? "file" : { "+": "good", "-": "bad" }[line[0] ?? ""];
}

function Diff({ diff }: { diff: string }): VNode {
  const lines = diff
    .trimEnd()
    .split(/\r?\n/)
    .filter((line) => !/^(diff --git|--- "?a\/)/.test(line));
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach it */}
      <pre class="diff" tabIndex={0}>
        {lines.slice(0, MOST_LINES).map((line, index) => (
          <div key={index} class={lineClass(line)}>
            {line.replace(FILE_HEADER, "$1")}
          </div>
        ))}
      </pre>
      <Note
        text={
          lines.length > MOST_LINES &&
          `${formatCount(lines.length - MOST_LINES)} more lines: \`spine sync\` prints them all.`
        }
      />
    </>
  );
}

/** The edits that would put the sources right. `about` changes when the findings that they settle do. */
export function SyncPanel({ about }: { about: string }): VNode {
  const [attempts, setAttempts] = useState(0);
  const preview = useRead("sync", {}, [about, attempts]);
  const writer = useWriter();
  const { edits = [], left = [], diff = "", token } = preview.value ?? {};
  const rows = edits.filter(({ line }) => line === null);
  const apply = async (): Promise<void> => {
    await writer.write("sync", { apply: true, expect: token }, (done) =>
      [
        `Wrote ${plural(done.edits.length, "edit")}.`,
        done.run && `\`spine undo ${done.run}\` takes that back.`,
        ...done.left
          .filter(({ failed }) => failed)
          .slice(0, 1)
          .map(({ file, why }) => `Not written: ${file}: ${why}`),
      ]
        .filter(Boolean)
        .join(" "),
    );
    setAttempts(attempts + 1);
  };
  const button = edits.length > 0 && (
    <button type="button" class="primary" data-stop aria-busy={writer.isBusy} onClick={apply}>
      Apply {plural(edits.length, "edit")} in {plural(new Set(edits.map(({ file }) => file)).size, "file")}
    </button>
  );
  return (
    <Panel title="Sync" about="writes completions and decisions back to their sources, keeping backups" aside={button}>
      <Refused error={writer.error} />
      {!preview.value && <Waiting reply={preview} text="Working out the edits…" />}
      {preview.value && edits.length + left.length === 0 && <Empty text="Nothing to sync." />}
      {diff && <Diff diff={diff} />}
      {rows.slice(0, MOST_ROWS).map((edit) => (
        <p key={edit.task} class="padded line">
          <Place at={edit} />
          <Words>Sets “{edit.title}” to done.</Words>
        </p>
      ))}
      <Note text={rows.length > MOST_ROWS && `And ${plural(rows.length - MOST_ROWS, "more board row")}.`} />
      {left.slice(0, MOST_ROWS).map((at, index) => (
        <p key={index} class="padded line">
          <Place at={at} />
          <Words>Not written: {at.why}</Words>
        </p>
      ))}
      <Note
        text={left.length > MOST_ROWS && `And ${formatCount(left.length - MOST_ROWS)} more that are not written.`}
      />
    </Panel>
  );
}
