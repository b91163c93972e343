import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { CLOSED_STATUSES, OPEN_STATUSES, STATUSES, TIERS } from "../../../core/task.ts";
import { Empty, formatCount, StatusBadge, statusLabel } from "../shared/parts.tsx";
import { go, Link } from "./address.tsx";
import { type Input, useLive, useRead } from "./api.ts";
import { NO_STORE, Waiting } from "./controls.tsx";
import { TaskRecord } from "./task-record.tsx";
import { Cards } from "./task-tree.tsx";

const PAGE_SIZE = 50;
const FILTERS = ["text", "workspace", "workstream", "tier", "since", "until"] as const;
const GROUPS = new Map<string, readonly string[] | undefined>([
  ["open", OPEN_STATUSES],
  ["closed", CLOSED_STATUSES],
  ["all", undefined],
]);
const GROUP_LABELS = { open: "Open", closed: "History", all: "All" };

/** The filter that an address holds. What is wrong in it is refused by the operation. */
function filterOf(query: URLSearchParams): Input<"browse"> {
  const status = query.get("status") ?? "open";
  const given = FILTERS.map((name) => [name, query.get(name) || undefined]);
  return { ...Object.fromEntries(given), status: GROUPS.has(status) ? GROUPS.get(status) : [status] };
}

/** Typing replaces the address, so that Back undoes a filter and not a letter. */
function change(name: string, value: string, isTyped = false): void {
  const query = new URLSearchParams(location.search);
  query.delete("page");
  if (value) query.set(name, value);
  else query.delete(name);
  go(query.size > 0 ? `/tasks?${query}` : "/tasks", isTyped);
}

function Filters({ query }: { query: URLSearchParams }): VNode {
  const { workstreams = [], workspaces = [] } = useRead("suggestions", {}).value ?? {};
  const status = query.get("status") ?? "open";
  const bound = (name: string, isTyped = false) => ({
    value: query.get(name) ?? "",
    onInput: (event: Event) => change(name, (event.target as HTMLInputElement).value, isTyped),
  });
  const select = (name: string, label: string, choices: readonly string[]): VNode => {
    const chosen = query.get(name) ?? "";
    const isGroup = name === "status" && GROUPS.has(chosen);
    return (
      <select aria-label={label} {...bound(name)} value={isGroup ? "" : chosen}>
        <option value="">{label}</option>
        {[...new Set(chosen && !isGroup ? [...choices, chosen] : choices)].map((choice) => (
          <option key={choice} value={choice}>
            {name === "status" ? statusLabel(choice) : choice}
          </option>
        ))}
      </select>
    );
  };
  return (
    <search class="filters">
      <div class="segments">
        {Object.entries(GROUP_LABELS).map(([group, label]) => (
          <button key={group} type="button" aria-pressed={status === group} onClick={() => change("status", group)}>
            {label}
          </button>
        ))}
      </div>
      <input
        id="search"
        type="search"
        aria-label="Search"
        placeholder="Search"
        autocomplete="off"
        {...bound("text", true)}
      />
      {select("status", "Status", STATUSES)}
      {select("workspace", "Workspace", workspaces)}
      {select("workstream", "Workstream", workstreams)}
      {select("tier", "Tier", TIERS)}
      <span class="line soft">
        <input type="date" aria-label="From" {...bound("since", true)} />–
        <input type="date" aria-label="Until" {...bound("until", true)} />
      </span>
    </search>
  );
}

function TaskList({ query }: { query: URLSearchParams }): VNode {
  const { hasStore } = useLive();
  const filter = filterOf(query);
  const page = Math.max(1, Number.parseInt(query.get("page") ?? "", 10) || 1);
  const offset = (page - 1) * PAGE_SIZE;
  const reply = useRead("browse", { ...filter, offset, limit: PAGE_SIZE });
  const { tasks = [], total = 0 } = reply.value ?? {};
  const lastPage = Math.ceil(total / PAGE_SIZE);
  const isPastTheEnd = !reply.isBehind && total > 0 && page > lastPage;
  useEffect(() => {
    if (isPastTheEnd) change("page", String(lastPage), true);
  }, [isPastTheEnd]);
  const turn = (label: string, to: number, isThere: boolean): VNode => (
    <button type="button" disabled={!isThere} onClick={() => change("page", String(to))}>
      {label}
    </button>
  );
  const whenEmpty = !hasStore
    ? NO_STORE
    : filter.status
      ? "No task matches. Choose All to look among both open and closed tasks."
      : "No task matches.";
  return (
    <section class="panel" aria-label="Tasks" aria-busy={reply.isBehind}>
      {!reply.value ? (
        <Waiting reply={reply} />
      ) : total === 0 ? (
        <Empty text={whenEmpty} />
      ) : (
        <>
          <ul class="rows">
            <Cards tasks={tasks} filter={filter} />
          </ul>
          <footer class="padded line">
            <span class="soft grows">
              {total > tasks.length &&
                tasks.length > 0 &&
                `${formatCount(offset + 1)}–${formatCount(offset + tasks.length)} of `}
              {formatCount(total)} at the top level
            </span>
            {total > tasks.length && turn("Previous", page - 1, page > 1)}
            {total > tasks.length && turn("Next", page + 1, page < lastPage)}
          </footer>
        </>
      )}
    </section>
  );
}

function OneTask({ id }: { id: string }): VNode {
  const reply = useRead("get", { id });
  const task = reply.value;
  return (
    <>
      <p>
        <Link to="/tasks">← Tasks</Link>
      </p>
      {task ? (
        <article class="panel">
          <header class="line">
            <h2 class="words">{task.title}</h2>
            <StatusBadge status={task.status} />
          </header>
          <TaskRecord task={task} />
        </article>
      ) : (
        <Waiting reply={reply} />
      )}
    </>
  );
}

export function TasksView({ query }: { query: URLSearchParams }): VNode {
  const id = query.get("id");
  if (id) return <OneTask key={id} id={id} />;
  return (
    <>
      <Filters query={query} />
      <TaskList query={query} />
    </>
  );
}
