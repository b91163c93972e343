import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { remark } from "remark";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { driftDocument, importDocument } from "../../src/frontends/reports.ts";
import { driftGrid, importGrid } from "../../src/pipelines/reports/grid.ts";
import { describeInBrowser, newPage } from "../support/browser.ts";
import { cli, spineAt } from "../support/spine.ts";
import { makeWorkspace } from "../support/workspace.ts";

const AWKWARD =
  '<script>alert(1)</script> | [a](javascript:b) ![c](d) **e** & ]]> "f" \u0007\ufffe https://example.com';

function example() {
  const root = makeWorkspace();
  cpSync("fixtures/example", root, { recursive: true });
  return root;
}

/** Both results for the example workspace, with awkward text wherever a source could put it. */
async function awkwardResults() {
  const spine = await spineAt(example());
  const spoiled = (result) =>
    JSON.parse(JSON.stringify(result), (key, value) => (/^(title|words|file|message)$/.test(key) ? AWKWARD : value));
  return [spoiled(await spine("import", { dryRun: true })), spoiled(await spine("drift"))];
}

const nodeTypes = (node) => [node.type, ...(node.children ?? []).flatMap(nodeTypes)];
const attribute = (xml, name) => Number(new RegExp(`<testsuites [^>]*${name}="(\\d+)"`).exec(xml)[1]);

test("the ending of --out picks the format, and the exit status stays", () => {
  const root = example();
  const starts = { "r.md": /^# \w+ report/, "r.xml": /^<\?xml/, "r.html": /^<!doctype html>/ };
  for (const [name, start] of Object.entries(starts)) {
    for (const [status, ...args] of [
      [0, "import", "--dry-run"],
      [2, "drift", "--check"],
    ]) {
      expect(cli(root, [...args, "--out", name]).status).toBe(status);
      expect(readFileSync(join(root, name), "utf8")).toMatch(start);
    }
  }
});

test("users' text stays text in Markdown", async () => {
  const [plan, drift] = await awkwardResults();
  for (const text of [await importDocument(plan, "markdown"), await driftDocument(drift, "markdown")]) {
    expect(text).toContain("alert(1)");
    expect(text).not.toContain("\u0007");
    const types = nodeTypes(remark().use(remarkGfm).parse(text));
    expect(types.filter((type) => type === "html" || type === "image")).toEqual([]);
    expect(text).not.toMatch(/(?<!\\)\]\(/);
  }
});

test("in JUnit drift fails, advice is skipped and an unreadable source is an error", async () => {
  const drift = await (await spineAt(example()))("drift");
  const xml = await driftDocument(drift, "junit");
  expect([attribute(xml, "failures"), attribute(xml, "errors")]).toEqual([drift.drift, 0]);
  expect(attribute(xml, "skipped")).toBe(drift.advice - drift.counts.unimported);

  const broken = await spineAt(makeWorkspace({ ".command-centre/data.db": "Not a database. ".repeat(20) }));
  expect(attribute(await importDocument(await broken("import", { dryRun: true }), "junit"), "errors")).toBe(1);
  const clean = await driftDocument(await (await spineAt(makeWorkspace()))("drift"), "junit");
  expect([attribute(clean, "tests") > 0, attribute(clean, "failures")]).toEqual([true, 0]);
});

test("the dry run's grid and drift's name the same tasks, and the flows count every item", async () => {
  const spine = await spineAt(example());
  const [plan, drift] = [await spine("import", { dryRun: true }), await spine("drift")];
  const tasks = (rows) => rows.map(({ task }) => task).sort();
  expect(importGrid(plan).length).toBeGreaterThan(0);
  expect(tasks(importGrid(plan))).toEqual(tasks(driftGrid(drift.findings)));
  const counts = Object.values(drift.flows).flatMap(Object.values);
  expect(counts.reduce((sum, count) => sum + count)).toBe(plan.items.length);
});

test("a large workspace gives bounded reports that say what is left out", async () => {
  const spine = await spineAt(example());
  const [plan, drift] = [await spine("import", { dryRun: true }), await spine("drift")];
  const many = (rows) =>
    Array.from({ length: 50_000 }, (_, index) => ({ ...rows[index % rows.length], task: `T-${index}` }));
  const largePlan = { ...plan, items: many(plan.items) };
  const largeDrift = { ...drift, findings: many([drift.findings[0]]), counts: { "stale-open": 50_000 }, drift: 50_000 };
  for (const format of ["markdown", "junit", "html"]) {
    for (const text of [await importDocument(largePlan, format), await driftDocument(largeDrift, format)]) {
      expect(text.length).toBeLessThan(1_000_000);
      expect(text).toMatch(/[\d,]+ more \w+ left out/);
    }
  }
});

describeInBrowser("the HTML and JUnit reports", () => {
  test("each page has both pictures, and fetches nothing", async () => {
    const root = example();
    for (const args of [["import", "--dry-run"], ["drift"]]) {
      cli(root, [...args, "--out", "report.html"]);
      const page = await newPage();
      await page.goto(pathToFileURL(join(root, "report.html")).href);
      expect(await page.locator(".flow svg").getAttribute("aria-label")).toContain("registry: ");
      expect(await page.locator("tr", { hasText: "wholesale price list" }).locator(".differs").innerText()).toBe(
        "≠ open",
      );
      expect(page.urls).toHaveLength(1);
      expect(await page.locator(".flow figcaption").innerText()).toContain("44 items, not tasks");
      const label = () => page.locator(".flow").getByText("command-centre").locator("span").boundingBox();
      const wide = await label();
      await page.setViewportSize({ width: 420, height: 800 });
      expect((await label()).height).toBeCloseTo(wide.height);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(420);
    }
  });

  test("users' text stays text, and the XML is well formed", async () => {
    const [plan, drift] = await awkwardResults();
    const page = await newPage();
    for (const render of [(format) => importDocument(plan, format), (format) => driftDocument(drift, format)]) {
      await page.setContent(await render("html"));
      expect(await page.locator("main").innerText()).toContain("<script>alert(1)</script>");
      expect(await page.locator("script, img, a").count()).toBe(0);
      const names = await page.evaluate(
        (xml) =>
          [...new DOMParser().parseFromString(xml, "text/xml").querySelectorAll("parsererror, testcase")].map(
            (node) => node.getAttribute("name") ?? node.nodeName,
          ),
        await render("junit"),
      );
      expect(names).not.toContain("parsererror");
      expect(names.join()).toContain('& ]]> "f"');
    }
  });
});
