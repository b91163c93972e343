import { randomInt } from "node:crypto";

// Crockford's base 32: no letter that can be mistaken for a digit.
const ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const ID_SPACE = 32 ** 6;
// Odd, so the sequence visits every id once. Wide enough that a typo is rarely another task, and
// narrow enough that an import's ids ascend, which keeps index writes sequential.
const STRIDE = 9973;
const FIRST_ID = 0x0a3c5e71;

function encode(prefix: string, value: number): string {
  let id = `${prefix}-`;
  for (let shift = 25; shift >= 0; shift -= 5) id += ALPHABET.charAt((value >>> shift) & 31);
  return id;
}

/** The id of the nth imported task: the same in a dry run and in the import that follows it. */
export function importedTaskId(ordinal: number): string {
  return encode("T", (FIRST_ID + ordinal * STRIDE) % ID_SPACE);
}

/** A random id such as T-7K3M9Q, so that work done by hand never shifts the ids of a planned import. */
export function randomId(prefix: "T" | "S" | "R", isTaken: (id: string) => boolean): string {
  for (;;) {
    const id = encode(prefix, randomInt(ID_SPACE));
    if (!isTaken(id)) return id;
  }
}

/** The stored ids that a typed one may mean, best first: letter case and the prefix do not matter. */
export function idsMeant(prefix: "T" | "S", typed: string): [asTyped: string, prefixed: string] {
  const upper = typed.trim().toUpperCase();
  return [upper, `${prefix}-${upper}`];
}
