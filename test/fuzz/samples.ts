import { cpSync } from "node:fs";
import { join } from "node:path";
import { encodeProjectPath } from "../../src/adapters/claude-home.ts";
import { writeFiles } from "../support/workspace.ts";

const SESSION = "0b9d6c1e-52f4-4a7e-9d3a-6f1c2e8b7a40";
const STEP = { status: "in_progress", activeForm: "Sorting the type" };

const REGISTRY = `---
owner: "the shop" # kept by hand
---
# Pending tasks

Items 7-8 are shipped. <!-- see below -->

## Priorities
1. Mend the roller (#3)

## Press room [BLOCKED]
- [ ] **WEB-7: Mend the roller** — due 5 Aug 2026, owner: @kit
  - [x] Order the bearing (done 2026-03-04, \`docs/order.md\`)
  - Depends on: #3
- [x] Publish [the price list](https://example.com/prices) - abc1234
- ~~Call the paper mill~~ DONE 2026-03-02
- ✅ Clean the *type* cases

**Done:**
7. Oil the guillotine [DONE]
9a) Count the sheets; waiting on #7

| # | Task | Status | Due | Notes |
| --- | --- | --- | --- | --- |
| 3 | Bind the \`a|b\` sample | 🔄 In progress | 01/02/2026 | blocked by WEB-7 |
| 4 | Proof the poster | [x] | | commit abc1234 |

<details><summary>Completed (2)</summary>

> - Sweep the floor

</details>

## 12) Replace the drying rack
**Status:** partially fixed · **Owner:** Kit
The old one leans.

\`\`\`sh
- [ ] not a task
\`\`\`

Notes
-----
[ ] Fold the leaflets
`;

const NOTE = `# 2026-11-21

## Session 1

### Project
posters (\`projects/briefs/posters/\`)

### Deliverables
- \`docs/order.md\`: ordered the bearing

### Open threads (evening)
- Still need to mend the roller; then test it
- [x] Poster proof SENT, see https://example.com/proof
- ~~Call the paper mill~~ resolved
- Count the sheets — DONE 2026-03-04
- Carried over: fold the leaflets; oil the guillotine
- Next steps:
  - Trim the cards
- None.
- Lesson: the ink dries slowly

## Session 2
**Open threads:** (a) chase the courier; (b) wrap the parcels

**Open loops**

| Thread | State |
| --- | --- |
| Price the wedding cards | waiting |
`;

const ROADMAP = `# Roadmap

## Milestones
- ✅ **v1.0 Letterpress** - Phases 1-2 (shipped 2026-01-05)

<details>
<summary>✅ v1.0 Letterpress (Phases 1-2) — SHIPPED 2026-01-05</summary>

- [x] Phase 1: Type cases (1/1 plans) — completed 2026-01-02
</details>

### 🚧 v1.1 Binding (In Progress)
- [ ] **Phase 2.1: Sewing frame (INSERTED)** - Hold the cords

#### Phase 2.1: Sewing frame ✅ COMPLETE
**Depends on**: Phase 1, Phases 2-3
**Status:** In progress — 1 of 2 done
**Plans**: 1/2 plans executed
- [ ] 02.1-01-PLAN.md — Cut the uprights

| Phase | Milestone | Plans Complete | Status | Completed |
| --- | --- | --- | --- | --- |
| 2.1. Sewing frame | v1.1 | 1/2 | **Planned** | - |

## Backlog
- Marble the endpapers
`;

const STATE = `---
milestone: v1.1
status: executing
---
## Current Position
Phase: 2.1 of 3 (Sewing frame) — EXECUTING

### Pending Todos
- [ ] Wax the thread (2026-01-09-wax.md)

### Blockers/Concerns
- [Phase 2.1] ~~The cords fray~~ RESOLVED

### Quick Tasks Completed
| # | Description | Date | Commit | Directory |
| --- | --- | --- | --- | --- |
| 001 | Sharpen the awl | 2026-01-08 | abc1234 | [001-awl](./quick/001-awl/) |

## Deferred Items
| Category | Item | Status |
| --- | --- | --- |
| todo | Gild the edges | deferred |
`;

const PLANNING = "clients/press/.planning";

/** Sources in many shapes, as [surface, path, text]. */
export const TEXTS = [
  ["registry", "clients/press/pending-tasks.md", REGISTRY],
  ["sessions", "clients/press/context/memory/2026-11-21.md", NOTE],
  ["memory", "clients/press/context/MEMORY.md", "## Active Threads\n- Mend the roller; Kit to call\n"],
  [
    "memory",
    "context/memory/feedback_ink.md",
    "---\nname: 'Ink'\n---\nStir it.\n\nTODO: Label the tins\n- [ ] Buy rags\n",
  ],
  ["planning", `${PLANNING}/ROADMAP.md`, ROADMAP],
  ["planning", `${PLANNING}/STATE.md`, STATE],
  ["planning", `${PLANNING}/MILESTONES.md`, "## v1.0 Letterpress (Shipped: 2026-01-05)\n"],
  [
    "planning",
    `${PLANNING}/phases/02.1-sewing-frame/02.1-01-PLAN.md`,
    "---\ndepends_on: [01-01]\n---\n<objective>\nCut the uprights.\n</objective>\n",
  ],
  [
    "planning",
    `${PLANNING}/phases/02.1-sewing-frame/02.1-01-SUMMARY.md`,
    "---\ncompleted: 2026-01-07\n---\n# Phase 2.1 Plan 01: Uprights Summary\n**Status:** Complete\n",
  ],
  ["planning", `${PLANNING}/quick/001-awl/001-PLAN.md`, "# Quick task 001: Sharpen the awl\n"],
  ["planning", `${PLANNING}/todos/pending/2026-01-09-wax.md`, '---\ntitle: "Wax the thread"\n---\nIt snags.\n'],
  [
    "cron",
    "cron/jobs/ink.md",
    "---\nname: Ink check\ntime: '09:00,17:30'\ndays: [mon, tue]\nactive: true\n---\nWeigh it.\n",
  ],
];

/** As [path, value]. */
export const JSONS = [
  ["cron/status/ink.json", { last_run: "2026-11-20T09:00:00Z", result: "failure", duration: 4, exit_code: 1 }],
  [
    `.claude-home/tasks/${SESSION}/1.json`,
    { id: "1", subject: "Sort the type", description: "By size", owner: "kit", blocks: ["2"], blockedBy: [], ...STEP },
  ],
  [`.claude-home/tasks/${SESSION}/2.json`, { id: "2", subject: "Ink the plate", status: "pending", blockedBy: ["1"] }],
  [`.claude-home/todos/${SESSION}-agent-bridge.json`, [{ content: "Sort the type", session_id: SESSION, ...STEP }]],
  [
    `.claude-home/todos/${SESSION}-agent-${SESSION}.json`,
    [
      { content: "Wash the rollers", ...STEP },
      { content: "Dry the rollers", status: "completed" },
    ],
  ],
];

const STAMP = "2026-11-01T09:00:00.000Z";

/** One plausible row for each table, by database. */
// biome-ignore format: a line for each cell would bury the file
export const ROWS = {
  ".command-centre/data.db": {
    tasks: {
      id: "1", title: "Mend the roller", description: "Soon [depends_on: 0]", status: "review", level: "task", parentId: "2",
      clientId: "press", projectSlug: "posters", columnOrder: 1, createdAt: STAMP, updatedAt: STAMP, completedAt: STAMP, needsInput: 0,
      errorMessage: null, phaseNumber: null, gsdStep: null, cronJobSlug: null, dependsOnTaskIds: '["3"]', dueDate: "2026-12-01", costUsd: 0.5,
    },
    task_outputs: { taskId: "1", filePath: "AGENTS.md", relativePath: "AGENTS.md" },
    cron_runs: {
      jobSlug: "bake-list", clientId: null, startedAt: STAMP, completedAt: STAMP, result: "failure", exitCode: 1, durationSec: 3,
      resultSource: "observed", completionReason: "failed", trigger: "manual",
    },
  },
  ".command-centre/tasks.db": {
    tasks: {
      id: "1", title: "Oil the guillotine", body: "Both sides", status: "done", tier: "ephemeral", evidence: "12/12 passed", parent: "2",
      client: "press", workstream: "Press room", due: "2026-12-01", expires_at: STAMP, created_at: STAMP, completed_at: STAMP, completed_by: "kit",
      definition_of_done: '["Cuts clean"]', risk_tier: "low", verification_status: "verified", last_verified_at: STAMP, cost: 2,
    },
    task_events: { event_id: 1, task_id: "1", ts: STAMP, actor: "kit", event_type: "created", to_value: "pending", note: "New" },
    task_links: { from_task: "1", to_task: "2", link_type: "blocks" },
  },
};

/** The example workspace with every sample but the rows. */
export function writeSamples(root) {
  cpSync("fixtures/example", root, { recursive: true });
  writeFiles(root, {
    ...Object.fromEntries(TEXTS.map(([, path, text]) => [path, text])),
    ...Object.fromEntries(JSONS.map(([path, value]) => [path, JSON.stringify(value)])),
    [join(".claude-home/projects", encodeProjectPath(root), `${SESSION}.jsonl`)]: JSON.stringify({ cwd: root }),
  });
}
