import type { Task } from "../task.ts";

const FIX_PREFIX = /^\W{0,3}(?:fix|bug|bugfix|hotfix)\b/i;
const TYPE_LABEL = /^\W{0,3}(?:fix|bug|bugfix|hotfix|feat|feature)\b(?:\([^)]{0,40}\))?/i;
const SLUG_LENGTH = 40;

/** Such as `fix/t-7k3m9q-login-loop`. It holds nothing that git or a shell would read as more than a name. */
export function branchNameOf({ id, title }: Pick<Task, "id" | "title">): string {
  const words = title
    .replace(TYPE_LABEL, "")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const slug = (words ?? []).join("-");
  const short = slug.length > SLUG_LENGTH ? slug.slice(0, SLUG_LENGTH).replace(/-[^-]*$/, "") : slug;
  return `${FIX_PREFIX.test(title) ? "fix" : "feature"}/${id.toLowerCase()}${short && `-${short}`}`;
}
