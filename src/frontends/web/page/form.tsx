import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useLive, useWriter, type Writer } from "./api.ts";
import { Refused } from "./controls.tsx";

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

export function EvidenceField(): VNode {
  return <Field label="Evidence" name="evidence" hint="A file, a commit, a URL, or a result such as 12/12 passed" />;
}

export type Filled = Partial<Record<string, string>>;

function filledIn(form: HTMLFormElement): Filled {
  return Object.fromEntries([...new FormData(form)].filter(([, value]) => value !== "")) as Filled;
}

/** What was in each form that Esc closed, since that key is easily pressed. */
const drafts = new Map<string, Filled>();

interface FormProps {
  title: string;
  task?: { id: string; title: string } | undefined;
  submit: string;
  /** The form closes if this resolves to a result. */
  onSubmit(values: Filled, write: Writer["write"]): Promise<unknown>;
  children: ComponentChildren;
}

/** A modal form. It checks nothing itself: what is wrong is refused by the operation, and shown here. */
export function FormDialog({ title, task, submit, onSubmit, children }: FormProps): VNode {
  const { showForm } = useLive();
  const { write, error, isBusy } = useWriter();
  const dialog = useRef<HTMLDialogElement>(null);
  const form = (): HTMLFormElement => dialog.current?.firstChild as HTMLFormElement;
  const draft = `${title} ${task?.id}`;
  useLayoutEffect(() => {
    for (const [name, value] of Object.entries(drafts.get(draft) ?? {})) {
      const control = form().elements.namedItem(name);
      if (control) Object.assign(control, { value, checked: true });
    }
    dialog.current?.showModal();
  }, []);
  const close = (): void => {
    drafts.delete(draft);
    dialog.current?.close();
  };
  const send = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    if (await onSubmit(filledIn(form()), write)) close();
  };
  return (
    <dialog
      ref={dialog}
      onCancel={() => drafts.set(draft, filledIn(form()))}
      onClose={() => showForm(null)}
      aria-label={title}
    >
      <form class="stack" onSubmit={send}>
        <header>
          <h2>{title}</h2>
          {task && (
            <p class="soft words">
              <span class="mono">{task.id}</span> {task.title}
            </p>
          )}
        </header>
        {children}
        <Refused error={error} />
        <div class="line">
          <button type="button" class="push" onClick={close}>
            Cancel
          </button>
          <button type="submit" class="primary" aria-busy={isBusy}>
            {submit}
          </button>
        </div>
      </form>
    </dialog>
  );
}
