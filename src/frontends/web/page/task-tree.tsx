import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { isOpen } from "../../../core/task.ts";
import { plural } from "../../../core/text.ts";
import { localDay } from "../../../core/time.ts";
import type { TaskNode } from "../../../pipelines/dashboard/browse.ts";
import { Badge, StatusBadge } from "../shared/parts.tsx";
import { type Input, useRead } from "./api.ts";
import { Ago, Waiting } from "./controls.tsx";
import { FRESHNESS_TONES, TaskRecord } from "./task-record.tsx";

const MORE_CHILDREN = 100;

function Expanded({ id }: { id: string }): VNode {
  const reply = useRead("get", { id });
  return reply.value ? <TaskRecord task={reply.value} /> : <Waiting reply={reply} />;
}

function Remarks({ task }: { task: TaskNode }): VNode {
  const { kind, tier, client, workstream, due, step, freshness, status } = task;
  const remarks = new Set([kind !== "task" && kind, tier !== "durable" && tier, client, workstream].filter(Boolean));
  return (
    <span class="remarks">
      <span class="soft">{[...remarks].join(" · ")}</span>
      {step && isOpen(status) && <Badge tone="info">{step}</Badge>}
      {due && isOpen(status) && <Badge tone={due < localDay(new Date()) ? "bad" : "plain"}>due {due}</Badge>}
      {task.goneQuiet && <Badge>gone quiet</Badge>}
      {FRESHNESS_TONES[freshness] && <Badge tone={FRESHNESS_TONES[freshness]}>{freshness}</Badge>}
    </span>
  );
}

interface ChildrenProps {
  parent: string;
  filter: Input<"browse">;
  /** How many of them are on the page already. */
  shown: number;
  total: number;
}

function NextChildren({ parent, filter, shown }: ChildrenProps): VNode | null {
  const { value } = useRead("browse", { ...filter, parent, offset: shown, limit: MORE_CHILDREN });
  return value ? (
    <>
      <Cards tasks={value.tasks} filter={filter} />
      <MoreChildren parent={parent} filter={filter} shown={shown + value.tasks.length} total={value.total} />
    </>
  ) : null;
}

function MoreChildren(props: ChildrenProps): VNode | null {
  const [isWanted, want] = useState(false);
  const { shown, total } = props;
  if (shown >= total) return null;
  if (isWanted) return <NextChildren {...props} />;
  return (
    <li>
      <button type="button" class="quiet more" data-stop onClick={() => want(true)}>
        {plural(total - shown, shown > 0 ? "more sub-task" : "sub-task")}
      </button>
    </li>
  );
}

function Card({ task, filter }: { task: TaskNode; filter: Input<"browse"> }): VNode {
  const [isExpanded, expand] = useState(false);
  return (
    <li>
      <button type="button" class="card" data-stop aria-expanded={isExpanded} onClick={() => expand(!isExpanded)}>
        <span class="mono soft nowrap">{task.id}</span>
        <span class="title words">{task.title}</span>
        <Remarks task={task} />
        <span class="status">
          <StatusBadge status={task.status} />
        </span>
        <Ago at={task.completedAt ?? task.createdAt} />
      </button>
      {isExpanded && <Expanded id={task.id} />}
      {task.childCount > 0 && (
        <ul class="nested">
          <Cards tasks={task.children} filter={filter} />
          <MoreChildren parent={task.id} filter={filter} shown={task.children.length} total={task.childCount} />
        </ul>
      )}
    </li>
  );
}

export function Cards({ tasks, filter }: { tasks: TaskNode[]; filter: Input<"browse"> }): VNode {
  return (
    <>
      {tasks.map((task) => (
        <Card key={task.id} task={task} filter={filter} />
      ))}
    </>
  );
}
