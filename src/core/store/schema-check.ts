import type { Damage } from "../audit.ts";
import { emptyStore } from "./open.ts";
import type { Store } from "./store.ts";

interface SchemaObject {
  type: "table" | "index" | "trigger" | "view";
  name: string;
  sql: string;
}

function objectsOf(store: Store): Map<string, SchemaObject> {
  const sql = "SELECT type, name, sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY rowid";
  return new Map((store.prepare(sql).all() as SchemaObject[]).map((object) => [object.name, object]));
}

function expectedObjects(): Map<string, SchemaObject> {
  const pristine = emptyStore();
  const objects = objectsOf(pristine);
  pristine.close();
  return objects;
}

/** These hold what no replay can give back. */
const IRREPLACEABLE = ["task_events", "runs", "counters"];

/** Where the schema differs from the one that Spine creates. Added tables, indexes and views do no harm. */
export function schemaDamage(store: Store): Damage[] {
  const [expected, actual] = [expectedObjects(), objectsOf(store)];
  const damage: Damage[] = [];
  for (const { type, name, sql } of expected.values()) {
    const found = actual.get(name);
    if (found?.sql === sql) continue;
    const message = `The ${type} ${name} ${found ? "was altered" : "is missing"}.`;
    damage.push({
      kind: IRREPLACEABLE.includes(name) ? "log" : "schema",
      message,
      ...(type === "table" && { table: name }),
    });
  }
  for (const { type, name } of actual.values()) {
    if (type === "trigger" && !expected.has(name))
      damage.push({ kind: "schema", message: `The trigger ${name} is not Spine's.` });
  }
  if (actual.has("write_permit") && store.prepare("SELECT 1 FROM write_permit").get())
    damage.push({ kind: "schema", message: "A row was left in write_permit, which switches the guards off." });
  return damage;
}

/** Runs `work` in a write with sound tables and nothing in its way, then puts every index and guard back. */
export function mendingSchema<Result>(store: Store, work: () => Result): Result {
  const expected = expectedObjects();
  const isUnique = ({ sql }: SchemaObject): boolean => sql.startsWith("CREATE UNIQUE");
  const createMissing = (wanted: (object: SchemaObject) => boolean): void => {
    const present = objectsOf(store);
    for (const object of expected.values()) if (wanted(object) && !present.has(object.name)) store.db.exec(object.sql);
  };
  // No write can begin without it.
  createMissing(({ name }) => name === "write_permit");
  return store.write(() => {
    for (const object of objectsOf(store).values()) {
      const known = expected.get(object.name);
      const isInTheWay = object.type === "trigger" || (known && (known.sql !== object.sql || isUnique(known)));
      if (isInTheWay && !IRREPLACEABLE.includes(object.name))
        store.db.exec(`DROP ${object.type} IF EXISTS "${object.name.replaceAll('"', '""')}"`);
    }
    createMissing((object) => object.type !== "trigger" && !isUnique(object));
    const result = work();
    createMissing(() => true);
    return result;
  });
}
