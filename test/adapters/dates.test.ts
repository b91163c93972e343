import { expect, test } from "vitest";
import { dateWarning, dayIn, findDate } from "../../src/adapters/dates.ts";

test.each([
  "2026-03-14",
  "2026/3/14",
  "14/03/2026",
  "3/14/26",
  "14.03.2026",
  "14th March 2026",
  "Mar. 14, 2026",
  "14-Mar-26",
  "14  Mar  2026",
  "2026-03-14T09:00:00Z",
])("%s", (written) => expect(dayIn(`due ${written}.`)).toBe("2026-03-14"));

test.each([
  ["01/02/2026", "ambiguous"],
  ["5 Aug", "no-year"],
  ["2026-02-30", "impossible"],
])("%s is reported, not guessed", (written, doubt) => {
  const date = findDate(written);
  expect([date.day, date.doubt]).toEqual([undefined, doubt]);
  expect(dateWarning(written, date)).toContain(`"${written}"`);
});

test("versions and counts are no dates", () => {
  expect(findDate("v1.2.30 passed 12/12")).toBeUndefined();
});
