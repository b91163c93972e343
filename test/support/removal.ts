import { removeTasks } from "../../src/pipelines/removal/remove.ts";

export const authorise = async () => {};

/** Previews a legal removal and confirms it, as an administrator who is signed in. */
export async function remove({ workspace }, ids, options = {}) {
  const { confirm } = await removeTasks(workspace, ids, { authorise, ...options });
  return removeTasks(workspace, ids, { authorise, confirm, ...options });
}
