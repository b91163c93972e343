import { normalise } from "../text.ts";
import type { Cluster, Entry } from "./cluster.ts";
import type { Mention } from "./mention.ts";
import { isCut, isRow } from "./rows.ts";

/** Bounds a search among tasks that all have one text. */
const NEWEST_SEARCHED = 32;

interface Filed {
  entry: Entry;
  cluster: Cluster;
}

/** Finds tasks by the normalised text of a mention, or by its title where a description follows. */
export class SameTexts {
  private readonly byClient = new Map<string | null, Map<string, Filed[]>>();

  /** Returns false if the task already had that text. */
  add(entry: Entry, cluster: Cluster): boolean {
    const byText = this.byClient.get(entry.mention.client) ?? new Map<string, Filed[]>();
    this.byClient.set(entry.mention.client, byText);
    const last = byText.get(entry.key)?.at(-1);
    if (last?.cluster === cluster && last.entry.key === entry.key) return false;
    for (const key of keysOf(entry)) {
      const filed = byText.get(key);
      if (filed) filed.push({ entry, cluster });
      else byText.set(key, [{ entry, cluster }]);
    }
    return true;
  }

  /** The task with this text that admits the entry. Several only where rows leave no way to choose. */
  find(entry: Entry, client: string | null = entry.mention.client): Cluster[] {
    const byText = this.byClient.get(client);
    const fitting = keysOf(entry)
      .flatMap((key) => byText?.get(key)?.slice(-NEWEST_SEARCHED).reverse() ?? [])
      .filter((filed) => filed.cluster.admits(entry) && saySame(filed.entry, entry));
    const written = fitting.find((filed) => !isRow(filed.entry.mention));
    if (written) return [written.cluster];
    const clusters = [...new Set(fitting.map(({ cluster }) => cluster))];
    const open = clusters.filter(({ isClosed }) => !isClosed);
    return open.length > 0 ? open : clusters;
  }
}

const hasDescription = (mention: Mention): boolean => mention.body !== "" && !isRow(mention) && !isCut(mention);

function keysOf({ mention, key }: Entry): string[] {
  const title = hasDescription(mention) || mention.surface === "planning" ? normalise(mention.title) : key;
  return title === key ? [key] : [key, title];
}

/** On one surface, a shared title over two descriptions is only a label, such as "Next steps". */
function saySame(a: Entry, b: Entry): boolean {
  if (a.key === b.key || a.mention.surface !== b.mention.surface) return true;
  return !hasDescription(a.mention) || !hasDescription(b.mention);
}
