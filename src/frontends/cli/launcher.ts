#!/usr/bin/env node
// The `spine` program. Hooks and agents start it hundreds of times a day, so it loads the bundle from V8's code cache.
import { loadChunk } from "./chunks.ts";

loadChunk("./main.cjs");
