import type { VNode } from "preact";
import { groupBy } from "../../../core/collections.ts";
import { plural } from "../../../core/text.ts";
import type { ClaimRow } from "../../../pipelines/sessions/claims.ts";
import type { SessionRow } from "../../../pipelines/sessions/sessions.ts";
import { Badge, Empty, Note, Panel, Sentence, Table, Words } from "../shared/parts.tsx";
import { TaskLink } from "./address.tsx";
import { useLive, useRead } from "./api.ts";
import { Ago, Waiting } from "./controls.tsx";

const [MOST_SESSIONS, MOST_ENDED, MOST_CLAIMS, MOST_FILES] = [100, 20, 2000, 30];

function Claimant({ claim: { agent, sessionId, taskId, path } }: { claim: Omit<ClaimRow, "collidesWith"> }): VNode {
  return (
    <div class="side bad">
      <p class="mono words">{path}</p>
      <p class="line">
        <Words>{agent}</Words>
        <span class="mono soft">{sessionId}</span>
        {taskId && <TaskLink id={taskId} />}
      </p>
    </div>
  );
}

function Collisions({ claims, total }: { claims: ClaimRow[]; total: number }): VNode | null {
  const keyOf = ({ sessionId, taskId, path }: Omit<ClaimRow, "collidesWith">): string =>
    `${sessionId} ${taskId} ${path}`;
  const told = new Set<string>();
  // Each side of a collision lists the other, and it is shown once.
  const groups = claims.flatMap((claim) => {
    told.add(keyOf(claim));
    const others = claim.collidesWith.filter((other) => !told.has(keyOf(other)));
    return others.length > 0 ? [[claim, ...others.slice(0, MOST_FILES)]] : [];
  });
  if (groups.length === 0) return null;
  return (
    <Panel title="Collisions" about="different work on the same file; a claim is no lock">
      {groups.map((group, index) => (
        <div key={index} class="padded sides">
          {group.map((claim) => (
            <Claimant key={keyOf(claim)} claim={claim} />
          ))}
        </div>
      ))}
      <Note text={total > claims.length && "`spine claims --collisions` lists them all."} />
    </Panel>
  );
}

function Working({ session, claims }: { session: SessionRow; claims: ClaimRow[] }): VNode {
  const { id, agent, owner, name, process, lastActiveAt, tasks } = session;
  return (
    <article class="finding" aria-label={agent}>
      <div class="line">
        <span class="mono soft">{id}</span>
        <h3 class="words">{agent}</h3>
        <span class="soft words">{[name, `for ${owner}`].filter(Boolean).join(" · ")}</span>
        {process === "running" && <Badge tone="good">running</Badge>}
        {process === "other-host" && <Badge>on another machine</Badge>}
        {process === "gone" && (
          <span class="warn toned">
            <Sentence text="Its process is gone: `spine reap --apply` frees its work." />
          </span>
        )}
        <span class="push">
          <Ago at={lastActiveAt} />
        </span>
      </div>
      {tasks.length === 0 && <p class="soft">No task in progress.</p>}
      {tasks.map((task) => (
        <p key={task.id} class="line">
          <TaskLink id={task.id} />
          <Words>{task.title}</Words>
        </p>
      ))}
      {claims.length > 0 && (
        <p class="line">
          {claims.slice(0, MOST_FILES).map(({ path, taskId, collidesWith }) => (
            <code key={`${taskId} ${path}`} class={collidesWith.length > 0 ? "bad toned" : undefined}>
              {path}
            </code>
          ))}
          {claims.length > MOST_FILES && (
            <span class="soft">and {plural(claims.length - MOST_FILES, "more file")}</span>
          )}
        </p>
      )}
    </article>
  );
}

export function SessionsView(): VNode {
  const active = useRead("session list", { limit: MOST_SESSIONS }, useLive().tick);
  const recent = useRead("session list", { all: true, limit: MOST_ENDED }).value?.sessions ?? [];
  const claims = groupBy(useRead("claims", { limit: MOST_CLAIMS }).value?.claims ?? [], ({ sessionId }) => sessionId);
  const colliding = useRead("claims", { collisions: true, limit: MOST_SESSIONS }).value;
  if (!active.value) return <Waiting reply={active} />;
  const { sessions, total } = active.value;
  const ended = recent.filter(({ status }) => status !== "active");
  return (
    <>
      {colliding && <Collisions {...colliding} />}
      <Panel title="Working now" about={total > 0 && plural(total, "session")}>
        {total === 0 && (
          <Empty text="Nobody is working. `spine setup claude` makes Claude Code open a session by itself, and `spine session open` opens one by hand." />
        )}
        {sessions.map((session) => (
          <Working key={session.id} session={session} claims={claims.get(session.id) ?? []} />
        ))}
        <Note text={total > sessions.length && "`spine session list` lists them all."} />
      </Panel>
      {ended.length > 0 && (
        <Panel title="Recently ended">
          <Table
            columns={["session", "agent", "for", "ended as", "last active"]}
            rows={ended.map(({ id, agent, owner, status, lastActiveAt }) => [
              <span class="mono soft">{id}</span>,
              <Words>{agent}</Words>,
              <Words>{owner}</Words>,
              <Badge tone={status === "reaped" ? "warn" : "plain"}>{status}</Badge>,
              <Ago at={lastActiveAt} />,
            ])}
          />
        </Panel>
      )}
    </>
  );
}
