import { expect } from "vitest";
import { chainHash, GENESIS_HASH } from "../../src/core/chain.ts";
import { groupBy } from "../../src/core/collections.ts";
import { partKey, replay } from "../../src/core/fold.ts";
import { chainHead } from "../../src/core/store/append.ts";

export const eventCount = (spine) => chainHead(spine.workspace.reader()).eventId;

/** A state with its parts in key order and without the line hints, which move with no event. */
function comparable({ row, ...parts }) {
  const sorted = Object.entries(parts).map(([name, list]) => [
    name,
    Object.fromEntries(list.map(({ line, ...part }) => [partKey(name, part), part])),
  ]);
  return { row, ...Object.fromEntries(sorted) };
}

/** Every task's projected state, by id. */
export function taskStates(spine) {
  const store = spine.workspace.reader();
  const ids = store.db.prepare("SELECT id FROM tasks").pluck().all();
  return Object.fromEntries(ids.map((id) => [id, comparable(store.taskState(id))]));
}

/** The chain holds, a replay equals the projection, and nothing is done without evidence. */
export function expectSoundStore(spine) {
  const events = [...spine.workspace.reader().events("ORDER BY event_id")];
  expect(events.map((event, index) => chainHash(events[index - 1]?.hash ?? GENESIS_HASH, event))).toEqual(
    events.map(({ hash }) => hash),
  );
  const replayed = [...groupBy(events, ({ taskId }) => taskId)].map(([id, own]) => [id, comparable(replay(own))]);
  const states = taskStates(spine);
  expect(states).toEqual(Object.fromEntries(replayed.filter(([id, { row }]) => id && row)));
  for (const { row } of Object.values(states)) expect(row.status === "done").toBe(row.evidence !== undefined);
}
