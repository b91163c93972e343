#!/usr/bin/env node
import { runCli } from "../cli/run.ts";
import { ADMIN } from "./operations.ts";

const ABOUT = "Legal removal of tasks from a Spine store, for a person at a terminal. Start with `spine-admin setup`.";

void runCli("spine-admin", ABOUT, [["Commands", ADMIN]], process.argv.slice(2));
