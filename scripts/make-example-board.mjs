// Rebuilds the example workspace's board from its SQL. It is not in WAL mode, so reading it leaves no side files.
import { readFileSync, writeFileSync } from "node:fs";
import Database from "better-sqlite3";

const folder = new URL("../fixtures/example/.command-centre/", import.meta.url);
const db = new Database(":memory:");
db.exec(readFileSync(new URL("data.sql", folder), "utf8"));
writeFileSync(new URL("data.db", folder), db.serialize());
