import { render, type VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Revision } from "../../../pipelines/dashboard/overview.ts";
import { Sentence } from "../shared/parts.tsx";
import { VIEWS } from "../shared/routes.ts";
import { Link, useAddress } from "./address.tsx";
import { call, LiveContext, type Reason, takeToken, useLive, useRead } from "./api.ts";
import { Refused } from "./controls.tsx";
import { DriftView, FIRST_FINDINGS } from "./drift.tsx";
import { listenToKeys } from "./keys.ts";
import { OverviewView } from "./overview.tsx";
import { SessionsView } from "./sessions.tsx";
import { CreateForm } from "./task-forms.tsx";
import { TasksView } from "./tasks.tsx";

const [POLL_MS, TICK_MS, NOTICE_MS] = [1000, 5000, 10_000];

/** The views that show what the sources say. The others leave the sources unread. */
function InspectedView({ path }: { path: string }): VNode {
  const [limit, setLimit] = useState(FIRST_FINDINGS);
  const inspection = useRead("inspection", { limit }, useLive().tick);
  return path === "/drift" ? (
    <DriftView inspection={inspection} onWant={(most) => setLimit(Math.max(limit, most))} />
  ) : (
    <OverviewView inspection={inspection} />
  );
}

function App(): VNode {
  const { pathname, searchParams } = useAddress();
  const [store, setStore] = useState<Revision & { tick: number }>();
  const [trouble, setTrouble] = useState<Reason>();
  const [notice, setNotice] = useState("");
  const [form, showForm] = useState<VNode | null>(null);
  const failures = useRef(0);

  const look = async (): Promise<void> => {
    takeToken();
    const { value, error } = await call("revision", {});
    const tick = Math.floor(performance.now() / TICK_MS);
    setTrouble(error);
    if (!value) return void failures.current++;
    // What was read during the trouble was refused too, so it is read again.
    const revision = `${value.revision} ${failures.current}`;
    setStore((last) => (last?.revision === revision && last.tick === tick ? last : { ...value, revision, tick }));
  };
  useLayoutEffect(() => {
    const poll = async (): Promise<void> => {
      if (!document.hidden) await look();
      setTimeout(poll, POLL_MS);
    };
    void look().then(() => setTimeout(poll, POLL_MS));
  }, []);
  useEffect(() => {
    const timer = setTimeout(setNotice, NOTICE_MS, "");
    return () => clearTimeout(timer);
  }, [notice]);
  useEffect(() => {
    document.title = [VIEWS[pathname as keyof typeof VIEWS], store?.name, "Spine"].filter(Boolean).join(" · ");
  }, [pathname, store?.name]);

  const wrote = (message: string): void => {
    setNotice(message);
    void look();
  };
  return (
    <>
      <header class="top">
        <div>
          <img src="/icon.svg" alt="" width="16" height="16" />
          <h1>Spine</h1>
          <span class="soft workspace">{store?.name}</span>
          <nav>
            {(Object.keys(VIEWS) as (keyof typeof VIEWS)[]).map((path) => (
              <Link key={path} to={path} isCurrent={path === pathname}>
                {VIEWS[path]}
              </Link>
            ))}
          </nav>
          <button id="new-task" type="button" class="push" disabled={!store} onClick={() => showForm(<CreateForm />)}>
            New task
          </button>
        </div>
      </header>
      <main>
        <Refused error={trouble} />
        {store && (
          <LiveContext.Provider value={{ ...store, wrote, showForm }}>
            {pathname === "/tasks" ? (
              <TasksView query={searchParams} />
            ) : pathname === "/sessions" ? (
              <SessionsView />
            ) : (
              <InspectedView path={pathname} />
            )}
            {form}
          </LiveContext.Provider>
        )}
        <footer class="keys soft">
          <kbd>1</kbd>–<kbd>4</kbd> views · <kbd>/</kbd> search · <kbd>j</kbd> <kbd>k</kbd> move · <kbd>Enter</kbd>{" "}
          expand or press · <kbd>n</kbd> new task
        </footer>
      </main>
      <p class="notice words" role="status">
        {notice && <Sentence text={notice} />}
      </p>
    </>
  );
}

takeToken();
listenToKeys();
render(<App />, document.body);
