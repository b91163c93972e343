import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { dirname, join, relative, resolve, sep } from "node:path";
import { messageOf, SpineError } from "../../core/errors.ts";
import type { Draft } from "../../core/events.ts";
import { type Author, append } from "../../core/store/append.ts";
import { explainStoreError } from "../../core/store/failures.ts";
import { emptyStore, openStore, storeExists } from "../../core/store/open.ts";
import type { Store } from "../../core/store/store.ts";
import type { Task } from "../../core/task.ts";
import { snapshotBeforeUpgrade } from "../snapshot/before-upgrade.ts";
import type { Config } from "./config.ts";
import { isInside } from "./paths.ts";
import { type Location, locate } from "./root.ts";

export interface WorkspaceOptions {
  /** The workspace's folder. Found from `cwd` if left out. */
  root?: string | undefined;
  /** The store's file, in place of `.spine/tasks.db`. */
  db?: string | undefined;
  cwd?: string | undefined;
  /** Who the log names. Defaults to SPINE_ACTOR, then the OS user. */
  actor?: string | undefined;
  /** Defaults to the process's. */
  env?: Record<string, string | undefined> | undefined;
  clock?: (() => Date) | undefined;
  /** How long to wait for another process's write. */
  waitMs?: number | undefined;
  /** For hooks, which must be quick: the config is not validated, and an upgrade is left to others. */
  hurried?: boolean | undefined;
  /** Told what long work is doing. */
  progress?: ((message: string) => void) | undefined;
}

export function osUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no name.
    return `uid-${process.getuid?.()}`;
  }
}

/** One workspace, as every pipeline sees it: its folders, its settings, its clock and its store. */
export class Workspace {
  readonly root: string;
  readonly checkout: string;
  readonly cwd: string;
  readonly spineDir: string;
  readonly storePath: string;
  readonly claudeHome: string;
  readonly config: Config;
  readonly env: Record<string, string | undefined>;
  readonly now: () => Date;
  readonly progress: (message: string) => void;
  /** Finds the session that writes are credited to. It is asked inside each write, since sessions come and go. */
  creditTo: ((transaction: Transaction) => string | undefined) | undefined;
  /** Lists stop counting this far past their offset, so that a page costs the same in any store. */
  countsUpTo = Infinity;
  private readonly options: WorkspaceOptions;
  private store: Store | undefined;
  private standIn: Store | undefined;

  constructor({ root, checkout, keeper = root }: Location, config: Config, options: WorkspaceOptions) {
    this.root = root;
    this.checkout = checkout;
    this.config = config;
    this.options = options;
    this.env = options.env ?? process.env;
    this.cwd = resolve(options.cwd ?? ".");
    this.spineDir = join(keeper, ".spine");
    const named = options.db || this.env.SPINE_DB;
    this.storePath = named ? resolve(this.cwd, named) : resolve(keeper, config.store ?? ".spine/tasks.db");
    this.claudeHome = resolve(this.cwd, this.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"));
    this.now = options.clock ?? (() => new Date());
    this.progress = options.progress ?? (() => {});
  }

  get hasStore(): boolean {
    return this.store !== undefined || storeExists(this.storePath);
  }

  get hasReviewers(): boolean {
    return !!this.config.workflow?.reviewers?.length;
  }

  author(): Author {
    const actor = this.options.actor || this.env.SPINE_ACTOR || osUser();
    return { actor: actor.toWellFormed(), ts: this.now().toISOString() };
  }

  /** The store, or an empty stand-in while there is none: reading never creates one. */
  reader(): Store {
    if (this.hasStore) return this.writer();
    this.standIn ??= emptyStore();
    return this.standIn;
  }

  /** The store, created if there is none. */
  writer(): Store {
    if (!this.store) {
      if (!storeExists(this.storePath)) this.prepareStoreFile();
      const beforeUpgrade = this.options.hurried ? refuseUpgrade : snapshotBeforeUpgrade(this);
      this.store = openStore(this.storePath, { waitMs: this.options.waitMs, beforeUpgrade });
    }
    return this.store;
  }

  read<Result>(work: (store: Store) => Result): Result {
    const store = this.reader();
    return store.read(() => work(store));
  }

  /** The task that a person means by `id`. */
  readTask(id: string): Task {
    return this.read((store) => store.task(id));
  }

  /** Decides and appends events in one transaction. `record` writes at once, so later reads see its effect. */
  write<Result>(work: (transaction: Transaction) => Result): Result {
    const store = this.writer();
    return store.write(() => {
      const transaction = transactionOf(store, this.author());
      transaction.author.sessionId = this.creditTo?.(transaction);
      return work(transaction);
    });
  }

  /** A write to the task that a person means by `id`. A wrong id creates no store. */
  writeTask<Result>(id: string, work: (task: Task, transaction: Transaction) => Result): Result {
    if (!this.hasStore) this.reader().task(id);
    return this.write((transaction) => work(transaction.store.task(id), transaction));
  }

  /** A folder inside `.spine`, created private and git-ignored. With no name, `.spine` itself. */
  dataFolder(name = ""): string {
    const ignore = join(this.spineDir, ".gitignore");
    if (!existsSync(ignore)) {
      mkdirSync(this.spineDir, { recursive: true });
      chmodSync(this.spineDir, 0o700);
      writeFileSync(ignore, "*\n!config.json\n");
    }
    const folder = join(this.spineDir, name);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  }

  /** A path as it is stored and shown: relative to the root where it is inside it, with forward slashes. */
  shown(path: string): string {
    return (isInside(this.root, path) ? relative(this.root, path) || "." : path).split(sep).join("/");
  }

  close(): void {
    this.store?.close();
    this.standIn?.close();
    this.store = this.standIn = undefined;
  }

  private prepareStoreFile(): void {
    try {
      if (isInside(this.spineDir, this.storePath)) this.dataFolder();
      mkdirSync(dirname(this.storePath), { recursive: true, mode: 0o700 });
      writeFileSync(this.storePath, "", { flag: "a", mode: 0o600 });
    } catch (error) {
      throw explainStoreError(error, this.storePath);
    }
  }
}

export interface Transaction {
  store: Store;
  author: Author;
  record(...drafts: (Draft | undefined)[]): void;
}

export function transactionOf(store: Store, author: Author): Transaction {
  return {
    store,
    author,
    record: (...drafts) =>
      append(
        store,
        author,
        drafts.filter((draft) => draft !== undefined),
      ),
  };
}

export async function openWorkspace(options: WorkspaceOptions = {}): Promise<Workspace> {
  const env = options.env ?? process.env;
  const named = options.root ?? (env.SPINE_ROOT || env.AGENTIC_OS_DIR || env.AI_OS_DIR || undefined);
  return workspaceAt(locate(options.cwd ?? process.cwd(), named), options);
}

export async function workspaceAt(location: Location, options: WorkspaceOptions): Promise<Workspace> {
  const configPath = join(location.keeper ?? location.root, ".spine", "config.json");
  if (!existsSync(configPath)) return new Workspace(location, {}, options);
  const config = options.hurried ? hookSettings(configPath) : (await import("./config.ts")).readConfig(configPath);
  return new Workspace(location, config, options);
}

/** What the hooks need of the config. Its schema would take a third of their time, and a typo must not stop them. */
function hookSettings(configPath: string): Config {
  const text = readFileSync(configPath, "utf8").trim();
  try {
    const { store, workflow } = JSON.parse(text || "{}");
    const [docs, reviewers] = [workflow?.docs, workflow?.reviewers].map((list) =>
      Array.isArray(list) ? list : undefined,
    );
    return { store, workflow: { docs: docs?.map(String), reviewers } };
  } catch (error) {
    if (!text.includes('"store"')) return {};
    throw new SpineError(
      "bad-config",
      `${configPath}: ${messageOf(error)}`,
      "Correct the file, which names the store.",
    );
  }
}

function refuseUpgrade(): never {
  throw new SpineError("store-busy", "The store is waiting for an upgrade.", "Run any other spine command.");
}
