import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { type Field, fieldsFor, type Operation } from "../operation.ts";

// Every byte of the tool list is in the agent's context on every turn, so these go by their name alone.
const SELF_EXPLAINING = new Set(
  "id from to title body notes reason result workstream tier surface status paths limit offset remove".split(" "),
);

const JSON_TYPES = {
  string: "string",
  strings: "array",
  boolean: "boolean",
  integer: "integer",
  number: "number",
  object: "object",
} as const satisfies Record<Field["type"], string>;

export function toolName({ name }: Pick<Operation, "name">): string {
  return name.replace(/[ -]/g, "_");
}

function schemaOf(name: string, { type, about, choices }: Field): object {
  const values = choices && { enum: choices };
  return {
    type: JSON_TYPES[type],
    ...(type === "strings" ? { items: { type: "string", ...values } } : values),
    ...(!SELF_EXPLAINING.has(name) && { description: about }),
  };
}

export function toolOf(operation: Operation): Tool {
  const fields = fieldsFor(operation, "mcp");
  const required = fields.flatMap(([name, field]) => (field.required ? [name] : []));
  return {
    name: toolName(operation),
    description: operation.about,
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(fields.map(([name, field]) => [name, schemaOf(name, field)])),
      ...(required.length > 0 && { required }),
    },
    ...(operation.access === "read" && { annotations: { readOnlyHint: true } }),
  };
}
