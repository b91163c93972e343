import type { Claim, SourceItem } from "../../core/item.ts";
import { dayIn } from "../dates.ts";
import { frontMatterFields, locateFrontMatter } from "../markdown/front-matter-fields.ts";
import { plainText } from "../markdown/inline.ts";
import { leadingStatus } from "../status-words.ts";
import { foldersIn } from "./find.ts";
import { canonical } from "./numbers.ts";
import type { Phases } from "./phases.ts";
import { digest, type PlanningSource } from "./source.ts";

/** Adds each file of `todos/`. Returns them by file name without `.md`, in lower case, and by the digest of their title. */
export function addTodos(source: PlanningSource, phases: Phases): Map<string, SourceItem> {
  const todos = new Map<string, SourceItem>();
  const root = source.child("todos");
  for (const folder of root?.isFolder ? [root, ...foldersIn(source.files, root)] : []) {
    const stated = /^archived?$/i.test(folder.name) ? "done" : leadingStatus(folder.name, source.words)?.claim;
    const claim: Claim = /^backlog$/i.test(folder.name) ? "deferred" : (stated ?? "open");
    for (const { name, path, isFolder } of source.files.list(folder.path)) {
      const text = isFolder || !/\.md$/i.test(name) || /^readme\./i.test(name) ? undefined : source.text(path);
      if (text === undefined) continue;
      const stem = name.slice(0, -3).toLowerCase();
      const fields = frontMatterFields(text);
      const range = locateFrontMatter(text);
      if (range && !/^(?:ya?ml)?$/.test(range.language))
        source.warn(
          path,
          range.line,
          `Front matter that opens with "---${range.language}" is never run or read. Rewrite it as YAML.`,
        );
      const body = text.slice(range?.bodyOffset).trim();
      const slug = stem.replace(/^[\d-]+/, "").replaceAll("-", " ") || stem;
      const title = fields.get("title")?.value || plainText(/^# (.+)/m.exec(body)?.[1] ?? "") || slug;
      const [phase] = phases.get(canonical(fields.get("resolves_phase")?.value ?? "")) ?? [];
      const area = fields.get("area")?.value;
      const twin = todos.get(stem);
      const item = source.add({
        file: path,
        line: fields.get("title")?.line ?? 1,
        kind: "todo",
        ref: stem,
        key: source.name("todo", digest(stem)),
        aliases: [source.name("todo-title", digest(title))],
        sameAs: twin?.key,
        title,
        body,
        claim,
        statements: [{ line: 1, claim, words: `in ${folder === root ? "todos" : `todos/${folder.name}`}/` }],
        createdAt: dayIn(fields.get("created")?.value ?? stem),
        completedAt: claim === "done" ? dayIn(fields.get("completed")?.value ?? "") : undefined,
        details: area ? { domain: area } : undefined,
        links: phase && [{ type: "related", key: phase.item.key }],
      });
      if (!twin) todos.set(stem, item).set(digest(title), item);
    }
  }
  return todos;
}
