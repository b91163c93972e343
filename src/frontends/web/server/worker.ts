import { parentPort } from "node:worker_threads";
import { answer, type Call } from "./answer.ts";

parentPort?.on("message", async (call: Call) => parentPort?.postMessage(await answer(call)));
