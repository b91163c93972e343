import type { VNode } from "preact";
import { place, SURFACES } from "../../../core/item.ts";
import { shorten } from "../../../core/text.ts";
import { bounded } from "../../../pipelines/reports/bounded.ts";
import { MOST_PLACES } from "../../../pipelines/reports/drift-digest.ts";
import type { GridRow } from "../../../pipelines/reports/grid.ts";
import { Badge, Empty, Note, StatusBadge } from "./parts.tsx";

function Cell({ said }: { said: GridRow["said"] }): VNode {
  const claims = new Map(said.map(({ claim, differs }) => [`${differs ? "≠ " : ""}${claim}`, differs]));
  const places = said.slice(0, MOST_PLACES).map((at) => `${place(at)}: ${shorten(at.words)}`);
  return (
    <td class={said.some(({ differs }) => differs) ? "differs" : undefined} title={places.join("\n") || undefined}>
      {[...claims].map(([label, differs]) => (
        <Badge key={label} tone={differs ? "bad" : "plain"}>
          {label}
        </Badge>
      ))}
    </td>
  );
}

/** Tasks against surfaces: what each says, marked where it differs from Spine. There are `total` rows in all. */
export function Grid({ rows, total = rows.length }: { rows: GridRow[]; total?: number }): VNode {
  if (total === 0) return <Empty text="No surface disagrees about any task." />;
  const { shown, note } = bounded(rows, "task", undefined, total);
  const present = new Set(shown.flatMap(({ said }) => said.map(({ surface }) => surface)));
  const surfaces = SURFACES.filter((surface) => present.has(surface));
  return (
    <>
      <div class="scrolls">
        <table class="grid">
          <thead>
            <tr>
              {["task", "Spine", ...surfaces].map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map(({ task, title, status, said }, row) => (
              <tr key={row}>
                <th scope="row" class="words">
                  <span class="mono soft">{task}</span> {shorten(title)}
                </th>
                <td>
                  <StatusBadge status={status} />
                </td>
                {surfaces.map((surface) => (
                  <Cell key={surface} said={said.filter((at) => at.surface === surface)} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Note text={note} />
    </>
  );
}
