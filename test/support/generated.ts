import fc from "fast-check";

export const SEEDED = { seed: 20_270_102, numRuns: 25 };

export const TITLES = [
  "Tar the hull",
  "Order rope from the chandler",
  "Renew the mooring permit",
  "Varnish both oars",
  "Price the anchor at $1 & $& more",
  "Größe der Segel prüfen",
];

/** A checklist's entries, each with a different title. */
export const entriesArbitrary = fc.uniqueArray(
  fc.record({ title: fc.constantFrom(...TITLES), box: fc.constantFrom(" ", " ", "x", "~", "-"), proof: fc.boolean() }),
  { selector: ({ title }) => title },
);

export function checklist(entries) {
  const line = ({ title, box, proof }) =>
    `- [${box}] ${title}\n${proof && box === "x" ? "  https://example.com/pull/1\n" : ""}`;
  return `# Tasks\n\n${entries.map(line).join("")}`;
}

export const pick = (values, index) => values[index % Math.max(1, values.length)];

/** Resolves to undefined where the operation is refused, as random commands often are. */
export function unlessRefused(promise) {
  return promise.catch((error) => {
    if (error.name !== "SpineError") throw error;
  });
}
