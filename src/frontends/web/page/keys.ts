import { VIEWS } from "../shared/routes.ts";
import { go } from "./address.tsx";

/** Moves the focus to the next row or finding, from wherever it is. */
function step(forward: boolean): void {
  const here = document.activeElement ?? document.body;
  const stops = [...document.querySelectorAll<HTMLElement>("main :is([data-stop], summary)")].filter((stop) =>
    stop.checkVisibility(),
  );
  const lies = (stop: HTMLElement, side: number): boolean => (here.compareDocumentPosition(stop) & side) !== 0;
  const next = forward
    ? stops.find((stop) => lies(stop, Node.DOCUMENT_POSITION_FOLLOWING))
    : stops.findLast((stop) => lies(stop, Node.DOCUMENT_POSITION_PRECEDING));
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

export function onKey(event: KeyboardEvent): void {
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
