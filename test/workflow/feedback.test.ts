import { expect, test } from "vitest";
import { project, refusal } from "./project.ts";

const by = (login) => ({ author: { login } });
const VIEW = {
  ...by("writer"),
  body: "The pull request's own description",
  reviews: [
    { id: "PRR_1", ...by("first"), state: "CHANGES_REQUESTED", body: "## Add a test\r\n\r\nFor expiry too." },
    { id: "PRR_2", ...by("second"), state: "COMMENTED", body: "" },
    { id: "PRR_3", ...by("second"), state: "APPROVED", body: "Fine by me" },
  ],
  latestReviews: [{ id: "", ...by("first"), state: "CHANGES_REQUESTED", body: "## Add a test" }],
  comments: [
    { id: "IC_1", ...by("second"), body: "> Earlier\n\nUpdate the changelog", isMinimized: false },
    { id: "IC_2", ...by("writer"), body: "Will do", isMinimized: false },
  ],
};
const inline = (id, body, more) => ({
  id,
  node_id: `PRRC_${id}`,
  user: { login: "first" },
  path: "src/app.js",
  line: 4,
  body,
  ...more,
});

async function withFeedback() {
  const app = await project({ repository: false });
  await app.run("done", { evidence: "4/4 passed" });
  const take = (data, ...flags) =>
    app.cli(["flow", "feedback", app.id, "--json", ...flags], { input: JSON.stringify(data) }).json.items;
  const titles = async () => (await app.run("get")).children.map(({ title }) => title);
  return { app, take, titles };
}

test("a review becomes sub-tasks once, under a parent that stays done", async () => {
  const { app, take, titles } = await withFeedback();
  const planned = take(VIEW, "--dry-run").map(({ action }) => action);
  expect([planned, await titles()]).toEqual([["create", "skip", "skip", "create", "skip"], []]);
  expect(take(VIEW).map(({ action }) => action)).toEqual(planned);
  const before = await app.run("get");
  app.edit({ "review.json": `\ufeff${JSON.stringify(VIEW, null, 2).replaceAll("\n", "\r\n")}` });
  await app.run("flow feedback", { file: "review.json" });
  expect(await app.run("get")).toEqual(before);
  expect([before.status, await titles()]).toEqual(["done", ["Add a test", "Update the changelog"]]);
  expect(JSON.stringify(before.history)).not.toContain("changelog");
});

test("a thread is one sub-task in every form, and later replies are added to it", async () => {
  const { app, take, titles } = await withFeedback();
  const first = [inline(1, "Rename this"), inline(2, "```suggestion\nx\n```", { line: null, original_line: 9 })];
  take(first);
  const [updated] = take([first, [inline(3, "To `session`", { in_reply_to_id: 1 })]]);
  expect(updated.action).toBe("update");
  expect((await app.spine("get", { id: updated.task })).body).toMatch(/Rename this\n\n@first.*\nTo `session`$/);
  const nodes = [
    { isResolved: false, comments: { nodes: [{ id: "PRRC_1", ...by("first"), body: "Rename this" }] } },
    { isResolved: true, comments: { nodes: [{ id: "PRRC_9", ...by("first"), body: "Settled" }] } },
  ];
  const items = take({ data: { repository: { pullRequest: { reviewThreads: { nodes } } } } });
  expect(items.map(({ action }) => action)).toEqual(["unchanged", "skip"]);
  expect(await titles()).toEqual(["src/app.js:4: Rename this", "src/app.js:9: Apply the suggested change"]);
});

test("what is no review is refused by name, and an empty review is not", async () => {
  const { app, take } = await withFeedback();
  for (const text of ["", "title: Fix", '{"message":"Not Found"}', '{"title":"Fix","body":"Text"}']) {
    app.edit({ "review.json": text });
    expect(await refusal(app.run("flow feedback", { file: "review.json" }))).toMatch(/^bad-review: review.json/);
  }
  expect([take([]), take({ reviews: [] })]).toEqual([[], []]);
});
