#!/usr/bin/env node
import { groupsFor } from "../catalogue.ts";
import { runCli } from "./run.ts";

const ABOUT =
  "One store for the tasks that your coding agents scatter. Start with `spine import --dry-run` or `spine drift`.";

void runCli("spine", ABOUT, groupsFor("cli"), process.argv.slice(2));
