import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Finding, RESOLUTION_LABELS, type Resolution } from "../../../core/finding.ts";
import { plural } from "../../../core/text.ts";
import type { Inspection } from "../../../pipelines/dashboard/inspection.ts";
import { driftHeadline, kindSections } from "../../../pipelines/reports/drift-digest.ts";
import { FindingCard, KindPanel } from "../shared/findings.tsx";
import { Empty, Problems, Sentence } from "../shared/parts.tsx";
import { TaskLink } from "./address.tsx";
import { type Reply, useLive, useWriter } from "./api.ts";
import { EvidenceField, FormDialog, Refused, Waiting } from "./controls.tsx";
import { SyncPanel } from "./sync.tsx";

export const READING = "Reading the sources…";

const isSynced = ({ fix }: Finding): boolean => fix.startsWith("spine sync");

function Settling({ finding }: { finding: Finding }): VNode {
  const { id, kind, task, title, actions, fix, offered, byHand } = finding;
  const { hasStore } = useLive();
  const writer = useWriter();
  const [isAsking, ask] = useState(false);
  const settle = (action: Resolution, evidence?: string) =>
    writer.write(
      "resolve",
      { id, kind, action, evidence },
      ({ run }) => `${task}: ${RESOLUTION_LABELS[action]}. \`spine undo ${run}\` takes that back.`,
    );
  return (
    <FindingCard finding={finding} id={hasStore && kind !== "unimported" ? <TaskLink id={task} /> : undefined}>
      <div class="line">
        {actions.map((action, index) => (
          <button
            key={action}
            type="button"
            class={!byHand && fix.endsWith(` ${action}`) ? "suggested" : undefined}
            data-stop={index === 0 || undefined}
            aria-busy={writer.isBusy}
            onClick={() => (action === "done" && !offered ? ask(true) : settle(action))}
          >
            {RESOLUTION_LABELS[action]}
          </button>
        ))}
        <span class="soft">
          {isSynced(finding)
            ? "Sync, above, puts it right."
            : actions.length === 0 && <Sentence text={`Run \`${fix}\`.`} />}
        </span>
      </div>
      {isAsking ? (
        <FormDialog
          title="Complete with evidence"
          about={title}
          submit="Complete"
          writer={writer}
          onSubmit={({ evidence = "" }) => settle("done", evidence)}
          onClose={() => ask(false)}
        >
          <EvidenceField />
        </FormDialog>
      ) : (
        <Refused error={writer.error} />
      )}
    </FindingCard>
  );
}

export function DriftView({ inspection }: { inspection: Reply<Inspection> }): VNode {
  const report = inspection.value?.drift;
  if (!report) return <Waiting reply={inspection} text={READING} />;
  const synced = report.findings.filter(isSynced);
  const sections = kindSections(report).map((section) => {
    const left = section.count - section.shown.length;
    const note = `${plural(left, "more finding")}. Settle these to see them, or run \`spine drift --kind ${section.kind}\`.`;
    return { ...section, note: left > 0 ? note : undefined };
  });
  return (
    <>
      <p class="soft">
        {driftHeadline(report)}{" "}
        {!report.imported && report.drift > 0 && "There is no store yet: settling a finding imports your tasks first."}
      </p>
      <Problems problems={report.problems} />
      {synced.length > 0 && <SyncPanel about={JSON.stringify(synced.map(({ locations }) => locations))} />}
      {report.drift === 0 && (
        <div class="panel">
          <Empty
            text={
              report.surfaces.length > 0
                ? "Every surface agrees with the store. `spine drift --check` keeps it so in CI."
                : "No task source was found. `spine import --dry-run` says where Spine looks."
            }
          />
        </div>
      )}
      {sections.map((section) => (
        <KindPanel key={section.kind} section={section}>
          {section.shown.map((finding) => (
            <Settling key={finding.id} finding={finding} />
          ))}
        </KindPanel>
      ))}
    </>
  );
}
