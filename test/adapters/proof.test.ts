import { expect, test } from "vitest";
import { proofIn } from "../../src/adapters/proof.ts";

test.each([
  [
    "in `9fceb02`, see https://example.com/pull/4. Also docs/a.md:12",
    ["9fceb02", "https://example.com/pull/4", "docs/a.md"],
  ],
  ["[report](out/report.pdf) and [PR](https://example.com/5)", ["out/report.pdf", "https://example.com/5"]],
  ["saved as out\\plan.txt, twice: out/plan.txt", ["out/plan.txt"]],
  ["done 20260102, e.g. by phone, v1.2", []],
])("%s", (text, expected) => expect(proofIn(text)).toEqual(expected));
