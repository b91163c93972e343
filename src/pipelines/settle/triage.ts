import { SpineError } from "../../core/errors.ts";
import type { Finding, FindingKind, NamedTask } from "../../core/finding.ts";
import { isFixedBy } from "../../core/finding.ts";
import { appendRun } from "../../core/store/runs.ts";
import { findDrift } from "../drift/drift.ts";
import { surveyOf } from "../drift/survey.ts";
import { readForImport } from "../import/import.ts";
import { undoRun } from "../undo.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { catchUp } from "./catch-up.ts";
import { assertSettles, type Choice, needsSync, settlesConflict, settlingDrafts } from "./decide.ts";

export interface TriageResult {
  /** The run of each finding that was settled, in order. */
  runs: string[];
  skipped: number;
  /** Not reached. */
  left: number;
  imported: string | null;
  /** Whether a source is now behind the store. */
  sync: boolean;
}

interface Step {
  /** Where it was taken. */
  index: number;
  skipped: number;
  run?: string;
  sync?: boolean;
}

/** A walk through the findings of one survey. Sources are read again only for the first write and for conflicts. */
export class Triage {
  readonly findings: Finding[];
  index = 0;
  private readonly workspace: Workspace;
  private readonly steps: Step[] = [];
  private imported: string | null | undefined;

  constructor(workspace: Workspace, findings: Finding[]) {
    this.workspace = workspace;
    this.findings = findings.filter(({ actions }) => actions.length > 0);
  }

  /** The finding to settle. Those that an earlier answer has overtaken are passed over. */
  current(): Finding | undefined {
    for (; this.index < this.findings.length; this.index++) {
      const finding = this.findings[this.index] as Finding;
      if (this.imported === undefined || this.stands(finding)) return finding;
    }
    return undefined;
  }

  async settle(finding: Finding, choice: Choice): Promise<void> {
    const { workspace } = this;
    assertSettles(finding, choice);
    const rereads = this.imported === undefined || settlesConflict(choice.action);
    const readings = rereads ? await readForImport(workspace) : [];
    if (rereads) {
      const imported = workspace.write(({ store }) => catchUp(surveyOf(workspace, store, readings)));
      this.imported ??= imported;
    }
    const run = workspace.write(({ store, author }) => {
      if (!this.stands(finding))
        throw new SpineError("changed", `${finding.task} has changed meanwhile.`, "It was left as it is.");
      const receipt = { kind: finding.kind, action: choice.action, findings: 1 };
      return appendRun(
        store,
        author,
        "resolve",
        receipt,
        settlingDrafts(workspace, store, readings, [finding], choice),
      );
    });
    this.steps.push({ index: this.index++, skipped: 0, run, sync: needsSync(finding, choice.action) });
  }

  /** Skips this finding, or all that are left of its kind. */
  skip(wholeKind: boolean): void {
    const { index } = this;
    const kind = this.findings[index]?.kind;
    do this.index++;
    while (wholeKind && this.findings[this.index]?.kind === kind);
    const sync = this.findings.slice(index, this.index).some((finding) => isFixedBy(finding, "sync"));
    this.steps.push({ index, skipped: this.index - index, sync });
  }

  /** Takes back the last answer or skip, and returns to its finding. False if there is none. */
  undo(): boolean {
    const step = this.steps.pop();
    if (!step) return false;
    const [left] = step.run ? undoRun(this.workspace, step.run).left : [];
    if (left) throw new SpineError("changed", `${left.task} stays as it is: ${left.why}.`, "See it with `spine get`.");
    this.index = step.index;
    return true;
  }

  result(): TriageResult {
    return {
      runs: this.steps.flatMap(({ run }) => run ?? []),
      skipped: this.steps.reduce((sum, { skipped }) => sum + skipped, 0),
      left: this.findings.length - this.index,
      imported: this.imported ?? null,
      sync: this.steps.some(({ sync }) => sync),
    };
  }

  private stands(finding: Finding): boolean {
    const isAsShown = ({ task: id, title, status }: NamedTask): boolean => {
      const task = this.workspace.reader().findTask(id);
      return task?.title === title && task.status === status && !task.mergedInto;
    };
    return isAsShown(finding) && (!finding.other || isAsShown(finding.other));
  }
}

export async function startTriage(workspace: Workspace, kind?: FindingKind[]): Promise<Triage> {
  return new Triage(workspace, (await findDrift(workspace, { kind })).findings);
}
