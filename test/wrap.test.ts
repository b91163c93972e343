import { expect, test } from "vitest";
import { Terminal } from "../src/frontends/text/terminal.ts";
import { wrapped } from "../src/frontends/text/wrap.ts";

test("a long line breaks between words, under its own indent or its last column", () => {
  expect(wrapped("  Repair the job, or pause it for the winter\nShort", 30)).toBe(
    "  Repair the job, or pause it\n  for the winter\nShort",
  );
  expect(wrapped("T-1  done  Publish the winter wholesale price list", 40)).toBe(
    "T-1  done  Publish the winter wholesale\n           price list",
  );
});

test("a command is never broken", () => {
  expect(wrapped("To leave it so: spine resolve F-1 --action dismiss", 30)).toBe(
    "To leave it so:\nspine resolve F-1 --action dismiss",
  );
  expect(wrapped("It is settled, so run `spine sync --apply`.", 30)).toBe(
    "It is settled, so run\n`spine sync --apply`.",
  );
});

test("colour takes no room, and a key stays with its meaning", () => {
  const terminal = new Terminal(true);
  const keys = ["[o]", "[c]", "[x]"].map((key) => `${terminal.paint("bold", key)} still open`).join("  ");
  expect(new Terminal().finish(wrapped(keys, 36))).toBe("[o] still open  [c] still open\n[x] still open");
});
