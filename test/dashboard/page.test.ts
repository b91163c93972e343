import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser, newPage } from "../support/browser.ts";
import { cli } from "../support/spine.ts";
import { makeWorkspace, writeFiles } from "../support/workspace.ts";
import { dashboardAt, REGISTRY } from "./support.ts";

async function opened(root, path) {
  const [server, page] = await Promise.all([dashboardAt(root), newPage()]);
  await page.goto(server.at(path));
  return Object.assign(page, {
    server,
    spine: (...args) => cli(root, [...args, "--json"]).json,
    sees: (text, within = page) => within.getByText(text).first().waitFor(),
    region: (name) => page.getByRole("region", { name, exact: true }),
    presses: (name, within = page) => within.getByRole("button", { name }).first().click(),
  });
}

const eventually = (read) => expect.poll(read, { timeout: 30_000 });

describeInBrowser("the dashboard's page", () => {
  test("the overview says what to run, then follows an import and a sweep by itself", async () => {
    const root = makeWorkspace();
    cpSync("fixtures/example", root, { recursive: true });
    const page = await opened(root, "/");
    await page.sees("spine import", page.region("Migration"));
    await page.sees("spine reconcile", page.region("Drift over time"));
    await page.sees("failing", page.region("Cron health"));
    expect(page.url()).not.toContain("token");

    page.spine("import");
    await page.sees("proven by evidence");
    await page.sees(/^verified$/, page.region("Migration"));
    page.spine("reconcile");
    await page.sees("1 sweep since");
    expect(await page.locator(".tiles").innerText()).not.toContain("never");
    await page.sees(new RegExp(`^${page.spine("list").tasks.length}$`), page.getByRole("link", { name: "Open tasks" }));
    expect(page.urls.filter((url) => !url.startsWith(`http://127.0.0.1:${page.server.port}/`))).toEqual([]);
    expect(page.faults).toEqual([]);
  });

  test("a task is created, completed with evidence, followed up and reopened", async () => {
    const page = await opened(makeWorkspace({ "menu.md": "" }), "/tasks");
    await page.sees("There is no store yet");
    const dialog = page.getByRole("dialog");
    const submit = async (label, text) => {
      await dialog.getByLabel(label).fill(text);
      await page.keyboard.press("Enter");
    };
    await page.keyboard.press("n");
    await dialog.getByLabel("Definition of done").fill("Fits one page\nHas prices");
    await submit("Title", "Print the menu");
    await page.sees("Has prices", page.region("Definition of done"));
    const [{ id }] = page.spine("list").tasks;

    await page.presses("Complete with evidence");
    await submit("Evidence", "looks good");
    await page.sees(page.spine("done", id, "--evidence", "looks good").error.message, dialog);
    await dialog.getByLabel("Has prices").check();
    await submit("Evidence", "menu.md");
    await page.sees(/^met\s*Has prices/, page.region("Definition of done"));
    await page.sees("menu.md", page.region("Evidence"));

    await page.presses("Create sub-task");
    await submit("Title", "Laminate it");
    await page.sees("Laminate it", page.region("Sub-tasks"));
    await page.presses("Reopen");
    await submit("Reason", "A price is wrong");
    await page.sees("A price is wrong", page.region("Timeline"));
    expect(page.spine("get", id)).toMatchObject({ status: "pending", children: [{ title: "Laminate it" }] });
    expect(page.faults).toEqual([]);
  });

  test("filters live in the URL, and the keyboard reaches a task's record", async () => {
    const root = makeWorkspace({ [REGISTRY]: "- [ ] Order rye flour\n- [ ] Clean the oven\n- [x] Order gift boxes\n" });
    cli(root, ["import"]);
    const page = await opened(root, "/");
    const titles = () => page.locator(".card .title").allTextContents();
    await page.sees("Open tasks");
    await page.keyboard.press("/");
    await page.locator("#search:focus").waitFor();
    await page.keyboard.type("order");
    await eventually(titles).toEqual(["Order rye flour"]);
    await page.presses("History");
    expect(new URL(page.url()).search).toBe("?text=order&status=closed");
    await page.reload();
    await eventually(titles).toEqual(["Order gift boxes"]);
    await page.goBack();
    await eventually(titles).toEqual(["Order rye flour"]);
    await page.keyboard.press("j");
    await page.keyboard.press("Enter");
    await page.sees(`${REGISTRY}:1`, page.region("Sources"));
  });

  test("drift is synced from its diff, and a finding is settled in one click", async () => {
    const root = makeWorkspace({ [REGISTRY]: "- [ ] Order rye flour\n- [ ] Clean the oven\n" });
    const [flour, oven] = cli(root, ["import", "--json"]).json.items.map(({ task }) => task);
    for (const id of [flour, oven]) cli(root, ["done", id, "--evidence", "exit 0"]);
    const page = await opened(root, "/drift");
    const finding = page.getByRole("article", { name: "Clean the oven" });
    await page.sees(`${REGISTRY}:2`, finding);
    await page.presses("reopen the task", finding);
    await finding.waitFor({ state: "detached" });
    expect(page.spine("get", oven).status).toBe("pending");

    await page.sees("+- [x] Order rye flour", page.region("Sync"));
    await page.presses("Apply 1 edit in 1 file");
    await page.sees("Every surface agrees");
    expect(readFileSync(join(root, REGISTRY), "utf8")).toBe("- [x] Order rye flour\n- [ ] Clean the oven\n");
  });

  test("a diff that is out of date is refused, and shown afresh", async () => {
    const root = makeWorkspace({ [REGISTRY]: "- [ ] Order rye flour\n" });
    cli(root, ["done", cli(root, ["import", "--json"]).json.items[0].task, "--evidence", "exit 0"]);
    const page = await opened(root, "/drift");
    await page.sees("+- [x] Order rye flour");
    const edited = "- [ ] Order rye flour\n- [ ] Sweep the yard\n";
    writeFiles(root, { [REGISTRY]: edited });
    await page.presses("Apply 1 edit");
    await page.sees("no longer those that were previewed");
    await page.sees("Sweep the yard", page.region("Sync"));
    expect(readFileSync(join(root, REGISTRY), "utf8")).toBe(edited);
  });

  test("what is typed in a form outlives its task leaving the list, and Esc", async () => {
    const root = makeWorkspace();
    const { id } = cli(root, ["create", "Print the menu", "--json"]).json;
    const page = await opened(root, "/tasks");
    const title = page.getByRole("dialog").getByLabel("Title");
    await page.presses("Print the menu");
    await page.presses("Create sub-task");
    await title.fill("Laminate it");
    page.spine("done", id, "--evidence", "exit 0");
    await page.sees("No task matches");
    await page.keyboard.press("Enter");
    await page.sees("Created");
    expect(page.spine("get", id).children).toMatchObject([{ title: "Laminate it" }]);

    const reopened = async (leave) => {
      await leave();
      await page.locator("dialog").waitFor({ state: "detached" });
      await page.keyboard.press("n");
      return title.inputValue();
    };
    await page.presses("New task");
    await title.fill("Half a thought");
    expect(await reopened(() => page.keyboard.press("Escape"))).toBe("Half a thought");
    expect(await reopened(() => page.presses("Cancel"))).toBe("");
  });

  test("every finding can be reached, and settling one keeps the keyboard's place", async () => {
    const lines = Array.from({ length: 130 }, (_, index) => `- [x] Pay invoice ${1000 + index}\n`);
    const root = makeWorkspace({ [REGISTRY]: lines.join("") });
    cli(root, ["import"]);
    const page = await opened(root, "/drift");
    const findings = page.getByRole("article");
    await page.locator("summary", { hasText: "unproven-done" }).click();
    await page.presses("Show 30 more");
    await eventually(() => findings.count()).toBe(130);

    const next = await findings.nth(3).getAttribute("aria-label");
    await findings.nth(2).getByRole("button", { name: "dismiss" }).press("Enter");
    await eventually(() => findings.count()).toBe(129);
    await page.keyboard.press("j");
    expect(await page.locator("article:focus-within").getAttribute("aria-label")).toBe(next);

    await findings.nth(0).getByRole("button", { name: "dismiss" }).dispatchEvent("click", { detail: 2 });
    expect(await page.locator("button[aria-busy=true]").count()).toBe(0);
    expect(page.spine("drift").dismissed).toBe(1);

    await page.goto(page.server.at("/tasks?status=all&page=9"));
    await page.sees("101–130 of 130");
  });

  test("an unreadable source is not shown as agreement", async () => {
    const root = makeWorkspace({ [REGISTRY]: "- [ ] Order rye flour\n", ".command-centre/data.db": "not a database" });
    const page = await opened(root, "/");
    await page.sees("in what could be read", page.locator(".tile.warn"));
    await page.keyboard.press("2");
    await page.sees("No drift in what could be read.");
  });

  test("a search that a broken config refused is made again once it is mended", async () => {
    const root = makeWorkspace();
    cli(root, ["create", "Print the menu"]);
    const page = await opened(root, "/tasks");
    await page.sees("Print the menu");
    writeFiles(root, { ".spine/config.json": "{oops" });
    await page.sees("config.json");
    await page.getByLabel("Search").fill("menu");
    await page.sees("config.json", page.region("Tasks"));
    rmSync(join(root, ".spine/config.json"));
    await page.sees("Print the menu");
  });

  test("sessions show their tasks, claims and collisions", async () => {
    const page = await opened(makeWorkspace(), "/sessions");
    await page.sees("Nobody is working");
    page.spine("create", "Rework the form");
    page.spine("next", "--agent", "builder");
    page.spine("claim", "src/form.ts", "--agent", "builder");
    page.spine("claim", "src", "--agent", "reviewer");
    await page.sees("Rework the form", page.getByRole("article", { name: "builder" }));
    await page.sees("reviewer", page.region("Collisions"));
    expect(await page.region("Collisions").getByText("src/form.ts").count()).toBe(1);
  });

  test("task text stays text", async () => {
    const root = makeWorkspace();
    const title = "<script>alert(1)</script><img src=x onerror=alert(2)>";
    const link = "[open](javascript:alert(3))";
    const { id } = cli(root, ["create", title, "--body", link, "--workstream", "<b>", "--json"]).json;
    cli(root, ["done", id, "--evidence", "https://example.com/proof", "--result", "javascript:alert(4)"]);
    const page = await opened(root, "/tasks?status=all");
    await page.presses(title);
    await page.sees(link);
    expect(await page.locator("main :is(script, img, b, a:not([href^='/']))").count()).toBe(0);
    expect(page.faults).toEqual([]);
  });

  test("without the token, or the server, the page says what to do", async () => {
    const page = await opened(makeWorkspace(), "/");
    await page.sees("Open tasks");
    await page.evaluate(() => localStorage.clear());
    await page.reload();
    await page.sees("lacks the running dashboard's token");
    await page.goto(page.server.url);
    await page.sees("Open tasks");
    await page.server.stop();
    await page.sees("The dashboard has stopped");
  });
});
