import { readFileSync } from "node:fs";
import { en } from "zod/locales";
import * as z from "zod/mini";
import { messageOf, SpineError } from "../../core/errors.ts";
import { CLAIMS, SURFACES } from "../../core/item.ts";
import { workflowSettings } from "../workflow/settings.ts";

const words = z.array(z.string().check(z.minLength(1)));
const statedClaims = CLAIMS.filter((claim) => claim !== "conflict");

const configSchema = z.strictObject({
  store: z.optional(z.string()),
  /** How many snapshots to keep. */
  keepSnapshots: z.optional(z.int().check(z.positive())),
  surfaces: z.optional(
    z.partialRecord(
      z.enum(SURFACES),
      z.strictObject({
        paths: z.optional(words),
        statusWords: z.optional(z.partialRecord(z.enum(statedClaims), words)),
      }),
    ),
  ),
  ...workflowSettings,
});

export type Config = z.infer<typeof configSchema>;

export function readConfig(path: string): Config {
  const refuse = (cause: string): SpineError =>
    new SpineError("bad-config", `${path}: ${cause}`, "Correct the file; docs/configuration.md lists its keys.");
  let data: unknown;
  try {
    data = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)).trim() || "{}");
  } catch (error) {
    throw refuse(messageOf(error));
  }
  const parsed = configSchema.safeParse(data, { error: en().localeError });
  if (parsed.success) return parsed.data;
  throw refuse(
    parsed.error.issues.map(({ path: keys, message }) => `${keys.join(".") || "top level"}: ${message}`).join("; "),
  );
}
