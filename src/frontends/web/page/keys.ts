import { VIEWS } from "../shared/routes.ts";
import { go } from "./address.tsx";

/** Where the focus last was. A range keeps its place when that element goes, as a settled finding does. */
const here = new Range();

/** Moves the focus to the next row or finding. */
function step(forward: boolean): void {
  const stops = [...document.querySelectorAll<HTMLElement>("main :is([data-stop], summary)")].filter((stop) =>
    stop.checkVisibility(),
  );
  const next = forward
    ? stops.find((stop) => here.comparePoint(stop, 0) > 0)
    : stops.findLast((stop) => here.comparePoint(stop, 0) < 0);
  next?.focus();
}

function search(): void {
  if (!document.getElementById("search")) go("/tasks");
  setTimeout(() => document.getElementById("search")?.focus());
}

const KEYS: Readonly<Record<string, () => void>> = {
  ...Object.fromEntries(Object.keys(VIEWS).map((path, index) => [index + 1, () => go(path)])),
  "/": search,
  n: () => document.getElementById("new-task")?.click(),
  j: () => step(true),
  k: () => step(false),
};

function onKey(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  if (event.metaKey || event.ctrlKey || event.altKey || target.closest("dialog")) return;
  if (target.matches("input, textarea, select")) {
    if (event.key === "Escape") target.blur();
    return;
  }
  const action = KEYS[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

export function listenToKeys(): void {
  addEventListener("keydown", onKey);
  addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && !target.closest("dialog")) here.selectNode(target);
  });
  addEventListener("popstate", () => {
    if (!document.activeElement?.closest("search")) here.setEnd(document.body, 0);
  });
}
