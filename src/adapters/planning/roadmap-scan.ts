import type { DetailsTag, Heading, Outline, Span } from "../markdown/outline.ts";
import { tableAt } from "../markdown/tables.ts";
import type { StatusWords } from "../status-words.ts";
import { type Bullet, bulletOf, type Declaration, phaseDeclaredBy, planDeclaredBy } from "./declarations.ts";
import { type MilestoneLine, milestoneNamedBy } from "./milestone-lines.ts";
import { planId } from "./numbers.ts";
import { readFields, readFieldTable, readStatus, STATUS_LABEL } from "./phase-fields.ts";
import { phasesInTable } from "./progress-table.ts";
import { fieldStatement, spanFrom } from "./statements.ts";

/** Under these headings, a bullet that opens with "Phase 3:" talks about the phase and does not declare it. */
const COMMENTARY =
  /depend|order|note|decision|coverage|risk|research|rationale|evolution|criteri|overview|summary|parallel|estimat|timeline|change|ordering|flag|traceab|requirement|deferred|debt|issue/i;

/** A heading or `<details>` block that the scan is inside. */
interface Scope {
  /** 0 for `<details>`. */
  depth: number;
  title: string;
  milestone?: string;
  phase?: Declaration;
}

/**
 * Finds each declaration in a roadmap. It goes by lines and not by markdown blocks, as GSD does:
 * roadmaps put fields and lists under each other with no blank lines, which markdown folds together.
 */
export class RoadmapScan {
  readonly declarations: Declaration[] = [];
  readonly milestones: MilestoneLine[] = [];
  private readonly words: StatusWords;
  private readonly latest = new Map<string, Declaration>();
  private scopes: Scope[] = [];
  /** The checklist line whose nested lines are being read. */
  private listed: { phase: Declaration; indent: number } | undefined;
  private planIndent = Infinity;
  /** The phase whose status label stood alone on the line before. */
  private awaitsStatus: Declaration | undefined;

  /** `isLoose` also takes bold lines and numbered rows for phases, which elsewhere only refer to them. */
  constructor({ lines, headings, tags }: Outline, words: StatusWords, isLoose = false) {
    this.words = words;
    let [heading, tag] = [0, 0];
    for (let line = 1; line <= lines.length; line++) {
      for (let next = tags[tag]; next && next.line <= line; next = tags[++tag]) this.readTag(next);
      while ((headings[heading]?.line ?? Infinity) < line) heading++;
      const [title, text = ""] = [headings[heading], lines[line - 1]];
      const table = tableAt(lines, line - 1, lines.length);
      if (title?.line === line) this.readHeading(title);
      else if (table) {
        const { phase, title: above = "" } = this.scopes.at(-1) ?? {};
        const rows = phasesInTable(table, words, isLoose && /phases|progress/i.test(above));
        if (phase) readFieldTable(table, phase, words);
        for (const row of rows) if (!this.phase || !row.isWeak) this.add(row);
        line = table.endLine;
      } else if (isLoose && /^\W{0,4}\*\*/.test(text) && phaseDeclaredBy({ text, line, column: 0 }, "heading", words))
        this.readHeading({ text, line, column: 0, depth: 7 });
      else if (text.trim() !== "") this.readLine(text, line);
    }
  }

  private get phase(): Declaration | undefined {
    return this.scopes.findLast(({ phase }) => phase)?.phase;
  }

  private add(phase: Declaration): void {
    phase.milestone ??= this.scopes.findLast(({ milestone }) => milestone)?.milestone;
    this.declarations.push(phase);
    if (!phase.isWeak) this.latest.set(phase.number, phase);
  }

  private addMilestone(span: Span): string | undefined {
    const milestone = milestoneNamedBy(span, this.words);
    if (milestone) this.milestones.push(milestone);
    return milestone?.version;
  }

  private readTag(tag: DetailsTag): void {
    const at = this.scopes.findLastIndex(({ depth }) => depth === 0);
    const details = this.scopes[at];
    this.listed = undefined;
    if (tag.type === "details") this.scopes = [...this.scopes.slice(-20), { depth: 0, title: "" }];
    else if (details && tag.type === "details-end") this.scopes.length = at;
    else if (details) {
      const text = tag.text.replace(/<\/?(?:b|strong)>/g, (html) => " ".repeat(html.length));
      const phase = phaseDeclaredBy({ ...tag, text }, "heading", this.words);
      if (phase && !phase.isWeak) this.add(Object.assign(phase, { form: "bullet" }));
      Object.assign(
        details,
        { title: "phases", milestone: this.addMilestone(tag) },
        phase && !phase.isWeak && { phase },
      );
    }
  }

  private readHeading(heading: Span & Pick<Heading, "depth">): void {
    const phase = phaseDeclaredBy(heading, "heading", this.words);
    this.listed = undefined;
    this.planIndent = Infinity;
    // A milestone's heading often has the same rank as the phases that follow it.
    const isEnded = ({ depth, milestone }: Scope): boolean =>
      depth > heading.depth || (depth === heading.depth && !(phase && milestone));
    for (let top = this.scopes.at(-1); top && isEnded(top); top = this.scopes.at(-1)) this.scopes.pop();
    // A phase's section ends at the next phase of its rank, even across a `<details>` block.
    if (phase) for (const scope of this.scopes) if (scope.depth >= heading.depth) scope.phase = undefined;
    if (phase) this.add(phase);
    const owner = phase ? undefined : this.scopes.at(-1)?.phase;
    this.awaitsStatus = STATUS_LABEL.test(heading.text) ? owner : undefined;
    if (owner && /^status\b/i.test(heading.text)) readFields(heading, owner, this.words, false);
    const milestone = phase || this.phase ? undefined : this.addMilestone(heading);
    this.scopes.push({ depth: heading.depth, title: heading.text, milestone, phase });
  }

  private readLine(written: string, line: number): void {
    const bullet = bulletOf(written, line);
    const indent = /^[ \t>]*/.exec(written)?.[0].length ?? 0;
    if (this.listed && indent <= this.listed.indent) this.listed = undefined;
    if (indent > this.planIndent) return;
    this.planIndent = Infinity;
    const { awaitsStatus } = this;
    this.awaitsStatus = undefined;
    if (bullet && this.readBullet(bullet)) return;
    const span = bullet ?? { text: written.slice(indent).trimEnd(), line, column: indent };
    const top = this.scopes.at(-1);
    const owner = this.listed?.phase ?? top?.phase;
    if (awaitsStatus && !bullet) readStatus(span, awaitsStatus, this.words);
    else if (owner && !bullet && STATUS_LABEL.test(span.text)) this.awaitsStatus = owner;
    else if (owner && !bullet?.box && (this.listed || indent < 2 || written[0] === ">"))
      readFields(span, owner, this.words, !bullet);
    else if (top?.milestone && /^\*\*status\W+/i.test(span.text)) {
      const milestone = this.milestones.at(-1);
      const stated = fieldStatement(spanFrom(span, /^\*\*status[*: ]+/i.exec(span.text)?.[0].length ?? 0), this.words);
      if (milestone?.version === top.milestone && stated) milestone.statement ??= { ...stated, mark: undefined };
    }
  }

  private readBullet(bullet: Bullet): boolean {
    const section = this.listed?.phase ?? this.phase;
    const plan = planDeclaredBy(bullet, this.words);
    if (plan) {
      // After a renumbering, the lines of a section may still carry the old number.
      const isOwn =
        section && (section.number === plan.phase || bullet.text.includes("-PLAN") || /^0|-0/.test(plan.ref));
      if (isOwn && plan.id === "" && plan.phase.startsWith(`${section.number}.`))
        plan.id = planId(plan.ref, section.number);
      (isOwn ? section : this.latest.get(plan.phase))?.plans.push(plan);
      this.planIndent = bullet.indent;
      return true;
    }
    const title = this.scopes.at(-1)?.title ?? "";
    const phase = phaseDeclaredBy(bullet, bullet.box ? "checklist" : "bullet", this.words, bullet.box);
    if (!phase) {
      const isListed = !section && bullet.indent < 2 && /milestone|roadmap|里程碑|^$/i.test(title);
      return isListed && this.addMilestone(bullet) !== undefined;
    }
    const isSubPhase = section && phase.number.startsWith(section.number) && phase.number !== section.number;
    const isNamed = /^[^:：—–]{0,30}(?:[:：—–]| - )/.test(bullet.text);
    if (section && !(bullet.box && !phase.isWeak && (isSubPhase || this.listed || bullet.text.startsWith("**"))))
      return false;
    if (!bullet.box && (!isNamed || COMMENTARY.test(title))) return false;
    this.add(phase);
    this.listed = { phase, indent: bullet.indent };
    return true;
  }
}
