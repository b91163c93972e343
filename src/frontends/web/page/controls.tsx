import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { localMinute } from "../../../core/time.ts";
import { Sentence } from "../shared/parts.tsx";
import type { Reason, Reply, Writer } from "./api.ts";

/** A refusal, in the words that the command line gives. */
export function Refused({ error }: { error: Reason | undefined }): VNode | null {
  return error ? (
    <p class="refusal words" role="alert">
      <strong>{error.message}</strong> <Sentence text={error.hint} />
    </p>
  ) : null;
}

/** What stands in for a reply until it has a value. */
export function Waiting({ reply, text = "Loading…" }: { reply: Reply<unknown>; text?: string }): VNode {
  return reply.error ? <Refused error={reply.error} /> : <p class="empty waiting">{text}</p>;
}

const UNITS = [
  ["year", 31_557_600],
  ["month", 2_629_800],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;
const RELATIVE = new Intl.RelativeTimeFormat("en");

export function ago(at: string): string {
  const seconds = (Date.parse(at) - Date.now()) / 1000;
  const [unit, length] = UNITS.find(([, span]) => Math.abs(seconds) >= span) ?? [];
  return unit && length ? RELATIVE.format(Math.trunc(seconds / length), unit) : "just now";
}

export function minuteOf(at: string): string {
  return Number.isNaN(Date.parse(at)) ? at : localMinute(new Date(at));
}

export function Ago({ at }: { at: string }): VNode {
  return (
    <time class="soft nowrap" dateTime={at} title={minuteOf(at)}>
      {ago(at)}
    </time>
  );
}

interface FieldProps {
  label: string;
  name: string;
  hint?: string;
  type?: "date" | "lines";
}

export function Field({ label, name, hint, type }: FieldProps): VNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: either branch is the control
    <label class="field">
      <span class="soft">{label}</span>
      {type === "lines" ? (
        <textarea name={name} rows={3} placeholder={hint} />
      ) : (
        <input name={name} type={type ?? "text"} placeholder={hint} autocomplete="off" />
      )}
    </label>
  );
}

interface FormProps {
  title: string;
  about?: string | undefined;
  submit: string;
  writer: Writer;
  /** Gets what was filled in. The form closes if it resolves to a result. */
  onSubmit(values: Partial<Record<string, string>>): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal form. It checks nothing itself: what is wrong is refused by the operation, and shown here. */
export function FormDialog({ title, about, submit, writer, onSubmit, onClose, children }: FormProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  const send = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    const filled = [...new FormData(event.target as HTMLFormElement)].filter(([, value]) => value !== "");
    if (await onSubmit(Object.fromEntries(filled) as Record<string, string>)) close();
  };
  return (
    <dialog ref={dialog} onClose={onClose} aria-label={title}>
      <form class="stack" onSubmit={send}>
        <header>
          <h2>{title}</h2>
          <p class="soft words">{about}</p>
        </header>
        {children}
        <Refused error={writer.error} />
        <div class="line">
          <button type="button" class="push" onClick={close}>
            Cancel
          </button>
          <button type="submit" class="primary" aria-busy={writer.isBusy}>
            {submit}
          </button>
        </div>
      </form>
    </dialog>
  );
}

export function EvidenceField(): VNode {
  return <Field label="Evidence" name="evidence" hint="A file, a commit, a URL, or a result such as 12/12 passed" />;
}
