import type { Surface } from "../core/item.ts";
import type { Adapter } from "./adapter.ts";

interface Registration {
  load(): Promise<{ read: Adapter }>;
  /** Whether it sees the disk only through `list`, `find` and `text`, so that its reading can be kept until those change. */
  cacheable?: true;
}

export const ADAPTERS: Readonly<Record<Surface, Registration>> = {
  "legacy-store": { load: () => import("./legacy-store/index.ts") },
  planning: { load: () => import("./planning/index.ts"), cacheable: true },
  registry: { load: () => import("./registry/index.ts"), cacheable: true },
  "command-centre": { load: () => import("./command-centre/index.ts") },
  cron: { load: () => import("./cron/index.ts") },
  "native-tasks": { load: () => import("./native-tasks/index.ts") },
  statusline: { load: () => import("./statusline/index.ts") },
  memory: { load: () => import("./memory/index.ts"), cacheable: true },
  sessions: { load: () => import("./sessions/index.ts"), cacheable: true },
};
