import { groupBy } from "../collections.ts";
import { clientFolderOf, type Reading, type SourceItem } from "../item.ts";
import type { Binding } from "../task.ts";
import { type Entry, headOf } from "./entry.ts";
import { bind, type Identified } from "./identify.ts";
import type { KnownBinding } from "./view.ts";

/** What more clients than this had in common came from a template, and does not tell which one is meant. */
const CLIENTS_COMPARED = 20;

interface Departed {
  known: KnownBinding;
  binding: Binding;
  from: Identified;
}

type Written = Pick<SourceItem, "surface" | "file" | "title" | "claim">;

const withinClient = (file: string): string => file.replace(/^[^/]+\/[^/]+\//, "");
const placeOf = ({ surface, file, title }: Written): string => `${surface}\n${withinClient(file)}\n${title}`;
const wordsOf = (written: Written): string => `${placeOf(written)}\n${written.claim}`;

/** Hands the bindings of a folder that has left `clients/` to the items of the new folder that holds the same. */
export function followRenamedClients(surfaces: Identified[], readings: Reading[]): void {
  const departed = groupBy(
    surfaces.flatMap((from) => Array.from(from.vanished, ([known, binding]): Departed => ({ known, binding, from }))),
    ({ binding }) => clientFolderOf(binding.file),
  );
  departed.delete(null);
  if (departed.size === 0) return;
  const files = readings.flatMap((reading) => reading.files.concat(reading.items.map(({ file }) => file)));
  const filesByClient = groupBy(new Set(files), clientFolderOf);
  for (const client of filesByClient.keys()) departed.delete(client);
  if (departed.size === 0) return;

  const holders = new Map<string, Set<string | null>>();
  for (const [client, bindings] of departed)
    for (const { binding } of bindings)
      holders.set(wordsOf(binding), (holders.get(wordsOf(binding)) ?? new Set()).add(client));

  const heirs = [...newcomers(surfaces)].flatMap(([client, entries]) => {
    const formerName = likeliest(entries, holders);
    const bindings = formerName && departed.get(formerName);
    const isRenamed = bindings && keepsMostFiles(bindings, filesByClient.get(client) ?? []);
    return isRenamed ? { client, entries, bindings } : [];
  });
  for (const [bindings, [heir, rival]] of groupBy(heirs, (heir) => heir.bindings))
    if (heir && !rival) handOver(bindings, heir.entries, heir.client as string);
}

/** Each client's entries, on the surfaces where none of them is known yet. */
function newcomers(surfaces: Identified[]): Map<string | null, Entry[]> {
  const fresh = surfaces.flatMap(({ entries }) =>
    [...groupBy(entries, ({ item }) => clientFolderOf(item.file))].flatMap(([client, own]) =>
      client === null || own.some(({ known }) => known) ? [] : own,
    ),
  );
  return groupBy(fresh, ({ item }) => clientFolderOf(item.file));
}

/** The one departed client that had most of these entries, word for word. */
function likeliest(entries: Entry[], holders: Map<string, Set<string | null>>): string | null | undefined {
  const votes = new Map<string | null, number>();
  const tasks = entries.filter(({ skip }) => !skip);
  for (const { item } of tasks) {
    const clients = holders.get(wordsOf(item)) ?? new Set();
    if (clients.size <= CLIENTS_COMPARED) for (const client of clients) votes.set(client, (votes.get(client) ?? 0) + 1);
  }
  const [best, rival] = [...votes].sort((a, b) => b[1] - a[1]);
  return best && best[1] * 2 >= tasks.length && best[1] !== rival?.[1] ? best[0] : undefined;
}

/** A new client made from the same template has the same checklist, but not the old one's notes. */
function keepsMostFiles(bindings: Departed[], files: string[]): boolean {
  const present = new Set(files.map(withinClient));
  const former = [...new Set(bindings.map(({ binding }) => withinClient(binding.file)))];
  return former.filter((file) => present.has(file)).length * 2 > former.length;
}

function handOver(bindings: Departed[], entries: Entry[], client: string): void {
  const lastFirst = bindings.toSorted((a, b) => (b.known.line ?? 0) - (a.known.line ?? 0));
  const byPlace = groupBy(lastFirst, ({ binding }) => placeOf(binding));
  for (const entry of entries) {
    const former = entry.skip === "erased" ? undefined : byPlace.get(placeOf(entry.item))?.pop();
    if (!former) continue;
    bind(entry, former.known);
    entry.skip = undefined;
    headOf(entry).task ??= entry.task;
    former.from.vanished.delete(former.known);
  }
  // What was reworded as well is left to the matcher, which looks within one client.
  for (const { known, binding, from } of [...byPlace.values()].flat()) {
    const file = binding.file.replace(/\/[^/]+\//, () => `/${client}/`);
    from.vanished.set(known, { ...binding, file, seen: { ...binding.seen, client } });
  }
}
