import { createContext, type VNode } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { AnyOperation } from "../../catalogue.ts";
import type { Refusal } from "../../invoke.ts";
import type { InputOf } from "../../operation.ts";
import { pathOf } from "../shared/routes.ts";

type Offered = { [Each in AnyOperation as "web" extends Each["callers"][number] ? Each["name"] : never]: Each };
type Name = keyof Offered;
export type Input<Called extends Name> = InputOf<Offered[Called]["input"]>;
export type Result<Called extends Name> = Offered[Called]["run"] extends (...given: never[]) => Promise<infer Value>
  ? Value
  : never;
export type Reason = Refusal["error"];
export type Reply<Value> = { value?: Value | undefined; error?: Reason | undefined };

const UNREACHABLE: Reason = {
  code: "unreachable",
  message: "The dashboard has stopped.",
  hint: "Run `spine serve` and open the URL that it prints.",
};

/** Moves the token out of the address bar, so that an address can be bookmarked or shown. */
export function takeToken(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  localStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname + location.search);
}

export async function call<Called extends Name>(name: Called, input: Input<Called>): Promise<Reply<Result<Called>>> {
  try {
    const response = await fetch(pathOf(name), {
      method: "POST",
      headers: { Authorization: `Bearer ${localStorage.getItem("token")}`, "Content-Type": "application/json" },
      body: JSON.stringify(input),
    });
    const body = await response.json();
    return response.ok ? { value: body } : body;
  } catch {
    return { error: UNREACHABLE };
  }
}

export interface Live {
  /** Changes with every write to the store. */
  revision: string;
  /** Counts up every few seconds, for what can change without a write. */
  tick: number;
  hasStore: boolean;
  /** Says that a write was made, and looks at the store again. */
  wrote(message: string): void;
  /** Opens a form, or with null closes it. It outlives what it was opened from, which another process can take away. */
  showForm(form: VNode | null): void;
}

export const LiveContext = createContext({} as Live);
export const useLive = (): Live => useContext(LiveContext);

/**
 * A read that is repeated when its input, the store or `also` changes. The last reply stays until the next is in.
 * One request is out at a time, so fast typing queues no work.
 */
export function useRead<Called extends Name>(
  name: Called,
  input: Input<Called>,
  also?: unknown,
): Reply<Result<Called>> & { isBehind: boolean } {
  const wanted = JSON.stringify([input, useLive().revision, also]);
  const [reply, setReply] = useState<Reply<Result<Called>> & { answers?: string }>({});
  const isAsking = useRef(false);
  useLayoutEffect(() => {
    if (isAsking.current || reply.answers === wanted) return;
    isAsking.current = true;
    void call(name, input).then((next) => {
      isAsking.current = false;
      setReply({ ...next, answers: wanted });
    });
  });
  return { ...reply, isBehind: reply.answers !== wanted };
}

export interface Writer {
  isBusy: boolean;
  error: Reason | undefined;
  /** Resolves to the result, or to undefined if it was refused. `said` words the success. */
  write<Called extends Name>(
    name: Called,
    input: Input<Called>,
    said: (result: Result<Called>) => string,
  ): Promise<Result<Called> | undefined>;
}

export function useWriter(): Writer {
  const { wrote } = useLive();
  const [state, setState] = useState<Pick<Writer, "isBusy" | "error">>({ isBusy: false, error: undefined });
  const isWriting = useRef(false);
  const write: Writer["write"] = async (name, input, said) => {
    // A double click is one write.
    if (isWriting.current) return undefined;
    isWriting.current = true;
    setState({ isBusy: true, error: undefined });
    const { value, error } = await call(name, input);
    isWriting.current = false;
    setState({ isBusy: false, error });
    if (value) wrote(said(value));
    return value;
  };
  return { ...state, write };
}
