import { once } from "node:events";
import { Worker } from "node:worker_threads";
import PQueue from "p-queue";
import { type Answer, answer, type Call, OPERATIONS, refused } from "./answer.ts";

/** Reads of the store alone, which the serving thread answers itself. */
const QUICK = new Set(["revision", "overview", "suggestions", "browse", "get", "session list", "claims"]);
const QUICK_WAIT_MS = 2000;

/** An inspection is repeated no sooner than this, nor so often that it takes over a tenth of the time. */
const [SHORTEST_REST_MS, REST_PER_WORK] = [2000, 10];

/** A thread that answers one call at a time. It starts when it is first needed, and again if it has died. */
class Lane {
  private readonly queue = new PQueue({ concurrency: 1 });
  private worker: Worker | undefined;

  answer(call: Call): Promise<Answer> {
    return this.queue.add(async () => {
      try {
        this.worker ??= new Worker(new URL("web-worker.cjs", import.meta.url));
        this.worker.postMessage(call);
        return (await once(this.worker, "message"))[0] as Answer;
      } catch (error) {
        this.worker = undefined;
        return refused(error);
      }
    });
  }

  async close(): Promise<void> {
    await this.queue.onIdle();
    await this.worker?.terminate();
  }
}

/** Chooses the thread for each call, so that neither reading the sources nor waiting to write holds up a search. */
export class Dispatcher {
  private readonly where: Call["where"];
  private readonly reads = new Lane();
  private readonly writes = new Lane();
  private inspection: { key: string; staleAt: number; answer: Promise<Answer> } | undefined;

  constructor(where: Call["where"]) {
    this.where = where;
  }

  answer(name: string, input: Call["input"]): Promise<Answer> {
    const call = { name, input, where: this.where };
    if (QUICK.has(name)) return answer({ ...call, where: { ...this.where, waitMs: QUICK_WAIT_MS } });
    if (name === "inspection") return this.inspect(call);
    return (OPERATIONS.get(name)?.access === "write" ? this.writes : this.reads).answer(call);
  }

  /** Lets a write that is under way finish. */
  async close(): Promise<void> {
    await Promise.all([this.reads.close(), this.writes.close()]);
  }

  private async inspect(call: Call): Promise<Answer> {
    const key = JSON.stringify([(await this.answer("revision", {})).json, call.input]);
    const kept = this.inspection;
    if (kept && kept.staleAt > performance.now()) {
      if (kept.key === key) return kept.answer;
      // However many writes come while one inspection runs, only one more follows it.
      if (kept.staleAt === Infinity) return kept.answer.then(() => this.inspect(call));
    }
    const started = performance.now();
    const fresh = {
      key,
      staleAt: Infinity,
      answer: this.reads.answer(call).finally(() => {
        const now = performance.now();
        fresh.staleAt = now + Math.max(SHORTEST_REST_MS, (now - started) * REST_PER_WORK);
      }),
    };
    this.inspection = fresh;
    return fresh.answer;
  }
}
