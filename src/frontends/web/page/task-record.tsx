import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Freshness } from "../../../core/freshness.ts";
import type { HistoryLine } from "../../../core/history.ts";
import { isOpen } from "../../../core/task.ts";
import { shorten } from "../../../core/text.ts";
import { STEPS } from "../../../core/workflow/steps.ts";
import type { TaskDetail } from "../../../pipelines/tasks/get.ts";
import { Badge, formatCount, Place, StatusBadge, statusLabel, type Tone, Words } from "../shared/parts.tsx";
import { TaskLink } from "./address.tsx";
import { useLive } from "./api.ts";
import { minuteOf } from "./controls.tsx";
import { CompleteForm, CreateForm, ReopenForm } from "./task-forms.tsx";

const SHOWN_ROWS = 12;

export const FRESHNESS_TONES: Partial<Record<Freshness, Tone>> = { verified: "good", stale: "warn", failed: "bad" };

// biome-ignore format: a line for each field would bury the file
const FACTS = {
  kind: "Kind", tier: "Tier", origin: "First seen in", workstream: "Workstream", client: "Client", workspace: "Workspace",
  owner: "Owner", riskTier: "Risk", gateStatus: "Gate", complexity: "Complexity", domain: "Domain", market: "Market",
  brand: "Brand", due: "Due", createdAt: "Created", startedAt: "Started", completedAt: "Closed", completedBy: "Closed by",
  lastVerifiedAt: "Verified", lastMentioned: "Last mentioned", expiresAt: "Expires", sessionId: "Session", cost: "Cost, $",
} as const;

const TEXTS = { body: "Description", planSummary: "Plan", result: "Result", reason: "Reason", notes: "Notes" } as const;

function Part({ title, rows }: { title: string; rows: ComponentChildren[] }): VNode | null {
  const [most, setMost] = useState(SHOWN_ROWS);
  if (rows.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3 class="soft">{title}</h3>
      <ul>
        {rows.slice(0, most).map((row, index) => (
          <li key={index} class="line">
            {row}
          </li>
        ))}
      </ul>
      {rows.length > most && (
        <button type="button" class="quiet" onClick={() => setMost(most * 4)}>
          {formatCount(rows.length - most)} more
        </button>
      )}
    </section>
  );
}

function eventRow({ ts, type, actor, from, to, note, evidence, fields }: HistoryLine): VNode {
  const change = [from, to].flatMap((value) => (value ? statusLabel(value) : [])).join(" → ");
  return (
    <>
      <time class="mono soft">{minuteOf(ts)}</time>
      <span class="words grows">
        {statusLabel(type)}{" "}
        <span class="soft">
          {shorten(
            [change, fields?.join(", "), note, evidence, actor && `by ${actor}`].filter(Boolean).join(" · "),
            400,
          )}
        </span>
      </span>
    </>
  );
}

function relatedRow(
  id: string,
  { title, status }: TaskDetail["children"][number] | TaskDetail["links"][number],
): VNode {
  return (
    <>
      <TaskLink id={id} />
      <Words>{title}</Words>
      <StatusBadge status={status} />
    </>
  );
}

function criterionRow({ criteriaResults }: TaskDetail, criterion: string): VNode {
  const result = criteriaResults?.find((known) => known.criterion === criterion);
  return (
    <>
      <Badge tone={result && (result.met ? "good" : "bad")}>
        {result ? (result.met ? "met" : "not met") : "to check"}
      </Badge>
      <span class="words grows">
        {criterion} <span class="soft">{result?.note}</span>
      </span>
    </>
  );
}

function Actions({ task }: { task: TaskDetail }): VNode {
  const { showForm } = useLive();
  const actions = [
    { label: "Complete with evidence", Form: CompleteForm, offered: task.status !== "done" && task.kind !== "job" },
    { label: "Reopen", Form: ReopenForm, offered: !isOpen(task.status) },
    { label: "Create sub-task", Form: CreateForm, offered: true },
  ];
  return (
    <div class="line">
      {actions
        .filter(({ offered }) => offered)
        .map(({ label, Form }) => (
          <button key={label} type="button" onClick={() => showForm(<Form task={task} />)}>
            {label}
          </button>
        ))}
    </div>
  );
}

function Facts({ task }: { task: TaskDetail }): VNode {
  const facts = Object.entries(FACTS).flatMap(([field, label]): [string, ComponentChildren][] => {
    const value = task[field as keyof typeof FACTS];
    return value === null ? [] : [[label, field.endsWith("At") ? minuteOf(String(value)) : value]];
  });
  if (task.mergedInto) facts.unshift(["Merged into", <TaskLink id={task.mergedInto} />]);
  if (task.parent) facts.unshift(["Part of", <TaskLink id={task.parent} />]);
  facts.unshift(["Freshness", <Badge tone={FRESHNESS_TONES[task.freshness]}>{task.freshness}</Badge>]);
  facts.unshift(["Id", <TaskLink id={task.id} />]);
  return (
    <dl class="facts">
      {facts.flatMap(([label, value]) => [
        <dt key={label} class="soft">
          {label}
        </dt>,
        <dd key={`${label} value`} class="words">
          {value}
        </dd>,
      ])}
    </dl>
  );
}

/** All that the store holds of a task. */
export function TaskRecord({ task }: { task: TaskDetail }): VNode {
  const steps = STEPS.map(({ name }) =>
    name === task.step ? (
      <Badge key={name} tone="info">
        {name}
      </Badge>
    ) : (
      <span key={name} class="soft">
        {name}
      </span>
    ),
  );
  const marked = (kind: string | null, value: string): VNode => (
    <>
      <Badge>{kind}</Badge>
      <pre class="words grows typed">{value}</pre>
    </>
  );
  return (
    <div class="record">
      <div class="stack">
        <Part title="Workflow step" rows={task.step ? [steps] : []} />
        {Object.entries(TEXTS).map(([field, title]) => {
          const text = task[field as keyof typeof TEXTS];
          return <Part key={field} title={title} rows={text ? [<p class="words typed">{text}</p>] : []} />;
        })}
        <Part title="Evidence" rows={task.evidence ? [marked(task.evidenceKind, task.evidence)] : []} />
        <Part
          title="Definition of done"
          rows={(task.definitionOfDone ?? []).map((criterion) => criterionRow(task, criterion))}
        />
        <Part title="Artifacts" rows={(task.artifacts ?? []).map(({ kind, value }) => marked(kind, value))} />
        <Part
          title="Sources"
          rows={task.sources.map((source) => (
            <>
              <StatusBadge status={source.claim} />
              <Place at={source} />
              <Words>{source.text ?? source.title}</Words>
            </>
          ))}
        />
        <Part
          title="Links"
          rows={task.links.map((link) => [
            <span class="soft">{statusLabel(link.type)}</span>,
            relatedRow(link.task, link),
          ])}
        />
        <Part title="Sub-tasks" rows={task.children.map((child) => relatedRow(child.id, child))} />
        <Part title="Timeline" rows={task.history.toReversed().map(eventRow)} />
        {!task.erasedAt && !task.mergedInto && <Actions task={task} />}
      </div>
      <Facts task={task} />
    </div>
  );
}
