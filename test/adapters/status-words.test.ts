import { expect, test } from "vitest";
import { boxClaim, leadingStatus } from "../../src/adapters/status-words.ts";

test.each([
  ["✅ **Done** on Monday", "done", "✅ **Done**"],
  ["**Complete**; checked", "done", "Complete"],
  ["IN_PROGRESS, part one is done", "active", "IN_PROGRESS"],
  ["not yet done", "open", "not yet done"],
  ["Done: no", "open", "Done: no"],
  ["Done: no more leaks", "done", "Done"],
  ["Not started", "open", "Not started"],
  ["unresolved", "open", "unresolved"],
  ["partially fixed", "active", "partially fixed"],
  ["Done except the photos", "active", "Done except"],
  ["Done?", "active", "Done?"],
  ["Done 50%", "active", "Done 50%"],
  ["80% complete", "active", "80% complete"],
  ["⏸️", "deferred", "⏸️"],
  ["❌ Not done", "open", "❌ Not done"],
  ["Won’t fix", "cancelled", "Won’t fix"],
])("%s", (text, claim, phrase) => {
  const found = leadingStatus(text);
  expect([found.claim, text.slice(found.start, found.start + found.length)]).toEqual([claim, phrase]);
});

test("a status word must lead, and be whole", () => {
  expect(["Doneness test", "French is done", ""].map((text) => leadingStatus(text))).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test("configured words and emoji win", () => {
  const words = { done: ["banked", "🟢"], active: ["Closed (soft)"] };
  const claims = ["Banked", "not banked", "🟢", "closed (soft)", "closed"].map(
    (text) => leadingStatus(text, words).claim,
  );
  expect(claims).toEqual(["done", "open", "done", "active", "done"]);
});

test("boxes", () => {
  expect([..." xX~/-"].map(boxClaim)).toEqual(["open", "done", "done", "active", "active", "cancelled"]);
});
