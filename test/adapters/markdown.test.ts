import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { allItems, blocksOf } from "../../src/adapters/markdown/blocks.ts";
import { parseFrontMatter } from "../../src/adapters/markdown/front-matter.ts";
import { frontMatterFields } from "../../src/adapters/markdown/front-matter-fields.ts";
import { leadingStrike, plainText } from "../../src/adapters/markdown/inline.ts";
import { outlineOf, sectionOf } from "../../src/adapters/markdown/outline.ts";
import { unlessRefused } from "../../src/adapters/markdown/refusal.ts";

const blocks = (text) => blocksOf(outlineOf(text));
const items = (text) => blocks(text).flatMap((block) => (block.type === "list" ? allItems(block.items) : []));
const texts = (text) => items(text).map((item) => `${item.line}:${item.text}`);
const cells = (row) => row.cells.map(({ text }) => text);

describe("lists", () => {
  test("an item has its marker, box, own paragraph, whole text and children", () => {
    const [item] = items("3. [~] Oil the hinge\n   and the latch\n  - [x] Buy oil\n\n   ```\n   squeak\n   ```\n");
    expect(item).toMatchObject({ number: "3", box: { char: "~", column: 4 }, column: 7, line: 1, endLine: 7 });
    expect(item.text).toBe("Oil the hinge\nand the latch");
    expect(item.raw).toContain("squeak");
    expect(item.children.map(({ text }) => text)).toEqual(["Buy oil"]);
  });

  test.each([
    ["front matter", "---\ntags:\n- no\n---\n- yes", ["5:yes"]],
    ["fences", "````\n```\n- no\n```\n````\n~~~\n- no\n~~~\n- yes", ["9:yes"]],
    ["comments", "<!--\n- no\n-->\n- yes <!-- aside -->", ["4:yes"]],
    ["a comment that is never closed", "<!-- oops\n- yes", ["2:yes"]],
    ["details without blank lines", "<details><summary>Old</summary>\n- yes\n</details>\n- also", ["2:yes", "4:also"]],
    ["quotes", "> - yes\n> > - also", ["1:yes", "2:also"]],
    ["numbers that go on under a label", "**Later**\n9. yes\n9a. also", ["2:yes", "3:also"]],
    ["a field under an item", "- yes\n**Plans:** 2", ["1:yes"]],
    ["deep indentation and typed bullets", "      - yes\n\n• also", ["1:yes", "3:also"]],
    ["no-break spaces", "-\u00a0[\u00a0]\u00a0yes", ["1:yes"]],
    ["a link that looks like a box", "- [x](a.md) yes", ["1:[x](a.md) yes"]],
  ])("%s", (_, text, expected) => expect(texts(text)).toEqual(expected));

  test("nesting survives the cuts between chunks", () => {
    const [list] = blocks(`- root\n${"  - child\n    - grandchild\n".repeat(300)}`);
    expect(list.items).toHaveLength(1);
    expect(list.items[0].children.map(({ children }) => children.length)).toEqual(Array(300).fill(1));
  });

  test.each([
    ["quotes", `ok\n${">".repeat(10_000)} deep`, 2],
    ["markers", `${"- ".repeat(10_000)}deep`, 1],
    ["indentation", Array.from({ length: 300 }, (_, depth) => `${"  ".repeat(depth)}- deep`).join("\n"), 51],
  ])("absurd nesting of %s is refused with its line", (_, text, line) => {
    const problems = [];
    expect(unlessRefused("a.md", problems, () => blocks(text))).toBeUndefined();
    expect(problems).toMatchObject([{ severity: "error", file: "a.md", line }]);
  });

  test("every item and box is where its position says", () => {
    const prefix = fc.constantFrom("", "  ", "\t", "> ", ">  ", "     ");
    const line = fc.constantFrom(
      "- [ ] a",
      "1. [x] b c",
      "* d",
      "2b) e",
      "words",
      "",
      "## H",
      "```",
      "|a|b|",
      "|-|-|",
      "---",
      "-",
      "<details>",
      "<!-- c -->",
    );
    const property = fc.property(fc.array(fc.tuple(prefix, line), { maxLength: 20 }), (parts) => {
      const lines = parts.map((part) => part.join(""));
      for (const { line, column, text, box } of items(lines.join("\n"))) {
        expect(lines[line - 1].startsWith(text.split("\n")[0], column)).toBe(true);
        if (box) expect(lines[line - 1][box.column]).toBe(box.char);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe("tables and headings", () => {
  test("a table may lack outer pipes, follow a paragraph and hold pipes in its cells", () => {
    const [paragraph, table] = blocks("Intro\nA | B\n--- | ---\none \\| two | `x|y`\nAfter");
    expect(paragraph.text).toBe("Intro");
    expect(table.rows.map(cells)).toEqual([["one \\| two", "`x|y`"]]);
    expect(table.rows[0].cells[1]).toMatchObject({ line: 4, column: 13 });
  });

  test("rows go on after a blank line, but a new header starts a new table", () => {
    const tables = blocks("|A|B|\n|-|\n|1|2|\n\n|3|4|\n\n|C|D|\n|-|-|\n|5|6|");
    expect(tables.map(({ rows }) => rows.length)).toEqual([2, 1]);
  });

  test("one section can be read alone", () => {
    const outline = outlineOf("## A\n- a\n## B ##\n- b\n### C\n- c\n\nD\n---\n- d\n\nStatus: done\n---");
    expect(outline.headings.map(({ text }) => text)).toEqual(["A", "B", "C", "D"]);
    expect(blocksOf(outline, sectionOf(outline.headings[1])).map(({ line }) => line)).toEqual([4, 5, 6]);
  });
});

describe("front matter", () => {
  test("scalars stay as written", () => {
    expect(parseFrontMatter("---\ntime: 17:30\nv: 1.10\n---\nBody")).toEqual({
      data: { time: "17:30", v: "1.10" },
      body: "Body",
      bodyLine: 5,
    });
  });

  test.each([
    ["code", "---js\n(globalThis.ran = true, {})\n---\n", 1, /never run/],
    ["no closing line", "---\na: 1\nBody", 1, /never closed/],
    ["broken YAML", "---\na: 1\nb: c: d\n---\n", 3, /not valid YAML/],
    ["aliases", "---\na: &x [1]\nb: *x\n---\n", 1, /not valid YAML/],
  ])("%s is reported every time", (_, text, line, message) => {
    for (const { error, data } of [parseFrontMatter(text), parseFrontMatter(text)]) {
      expect(error).toEqual({ line, message: expect.stringMatching(message) });
      expect(data).toEqual({});
    }
    expect(globalThis.ran).toBeUndefined();
  });

  test("the cheap reader takes top-level keys from broken YAML", () => {
    const fields = frontMatterFields(
      'completed: 2026-01-02\n---\nStatus: "passed" # ok\ntitle: a: b\n  c\nnested:\n  status: no\n---\n',
    );
    expect([...fields].map(([key, { value }]) => `${key}=${value}`)).toEqual([
      "completed=2026-01-02",
      "status=passed",
      "title=a: b c",
      "nested=",
    ]);
    expect(fields.get("status")).toMatchObject({ line: 3, column: 9 });
  });
});

describe("inline markup", () => {
  test.each([
    ["**Bold**, *slanted*, ***both*** and ~~gone~~", "Bold, slanted, both and gone"],
    ["[the form](https://example.com/a_(b)) &amp; \\*stars\\*", "the form & *stars*"],
    [
      "`a_b_ *c*` in __init__.py, snake_case_name and 2 * 3 * 4",
      "a_b_ *c* in __init__.py, snake_case_name and 2 * 3 * 4",
    ],
    ["Fix <Button> at https://example.com/_a_", "Fix <Button> at https://example.com/_a_"],
  ])("%s", (markdown, plain) => expect(plainText(markdown)).toBe(plain));

  test("only an opening strike-through counts", () => {
    expect(leadingStrike("4) ~~Order tins~~ DONE")).toMatchObject({ struck: "Order tins", rest: " DONE" });
    expect(leadingStrike("Order ~~ten~~ twenty tins")).toBeUndefined();
  });
});
