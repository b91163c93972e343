import { randomBytes, scryptSync, timingSafeEqual } from "node:crypto";
import { appendFileSync, existsSync } from "node:fs";
import { basename, join } from "node:path";
import { Secret, TOTP } from "otpauth";
import { SpineError } from "../../core/errors.ts";
import { localMinute } from "../../core/time.ts";
import { withShelf } from "../snapshot/snapshot.ts";
import { replaceFile } from "../workspace/replace-file.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { readRecord } from "./ledger.ts";

export const MIN_CODEWORD_LENGTH = 12;
const MAX_FAILURES = 5;
const LOCK_MS = 15 * 60_000;
const HASH_BYTES = 32;
const SECRET_BYTES = 20;
const SCRYPT = { N: 2 ** 17, r: 8, p: 1, maxmem: 2 ** 28 };

export interface Proof {
  codeword: string;
  code: string;
}

interface Credentials {
  salt: string;
  hash: string;
  /** The TOTP secret under a pad that only the codeword gives, so that reading this file yields no codes. */
  sealedSecret: string;
  /** The time step of the last code that was accepted. None is accepted twice. */
  lastStep: number;
  failures: number;
  lockedUntil: number;
}

const pathOf = (workspace: Workspace): string => join(workspace.spineDir, "admin.json");

export function isSetUp(workspace: Workspace): boolean {
  return existsSync(pathOf(workspace));
}

function save(workspace: Workspace, credentials: Credentials): void {
  replaceFile(pathOf(workspace), JSON.stringify(credentials));
}

export function logAdminEvent(workspace: Workspace, event: string, tasks?: string[]): void {
  const { ts, actor } = workspace.author();
  const line = `${JSON.stringify({ ts, actor, event, tasks })}\n`;
  appendFileSync(join(workspace.dataFolder(), "admin.log"), line, { mode: 0o600, flush: true });
}

/** The codeword's slow hash, and `secret` sealed or unsealed with the rest of scrypt's output. */
function derive(codeword: string, salt: string, secret: Uint8Array): { hash: Buffer; other: Buffer } {
  const key = scryptSync(codeword.normalize("NFKC"), salt, HASH_BYTES + SECRET_BYTES, SCRYPT);
  const other = Buffer.from(secret.map((byte, index) => byte ^ key.readUInt8(HASH_BYTES + index)));
  return { hash: key.subarray(0, HASH_BYTES), other };
}

/** The time step that `code` belongs to, allowing one step of clock drift. */
function stepOf(workspace: Workspace, secret: Secret, code: string): number | undefined {
  const timestamp = workspace.now().getTime();
  const delta = TOTP.validate({ token: code.replace(/\s/g, ""), secret, timestamp, window: 1 });
  return delta === null ? undefined : TOTP.counter({ timestamp }) + delta;
}

/** The stored credentials, if a try is allowed now. */
export function openCredentials(workspace: Workspace): Credentials {
  const credentials = readRecord<Credentials>(pathOf(workspace));
  if (!credentials)
    throw new SpineError("not-set-up", "This workspace has no administrator yet.", "Run `spine-admin setup`.");
  if (credentials.lockedUntil <= workspace.now().getTime()) return credentials;
  logAdminEvent(workspace, "refused-while-locked");
  const until = localMinute(credentials.lockedUntil + 60_000);
  throw new SpineError("locked", `There were ${credentials.failures} failed tries in a row.`, `Try again at ${until}.`);
}

/** Refuses unless both the codeword and the code are right. It does not say which was wrong. */
export function authenticate(workspace: Workspace, { codeword, code }: Proof): Promise<void> {
  return withShelf(workspace, async () => {
    const stored = openCredentials(workspace);
    const failures = stored.failures + 1;
    // Counted before it is checked, so that killing the process gains no try.
    save(workspace, {
      ...stored,
      failures,
      lockedUntil: failures < MAX_FAILURES ? 0 : workspace.now().getTime() + LOCK_MS,
    });
    const { hash, other } = derive(codeword, stored.salt, Buffer.from(stored.sealedSecret, "hex"));
    const step = stepOf(workspace, Secret.fromHex(other.toString("hex")), code);
    const isRight =
      timingSafeEqual(hash, Buffer.from(stored.hash, "hex")) && step !== undefined && step > stored.lastStep;
    logAdminEvent(workspace, isRight ? "signed-in" : "failed-try");
    if (isRight) return save(workspace, { ...stored, lastStep: step, failures: 0, lockedUntil: 0 });
    const left = failures < MAX_FAILURES ? `Tries left: ${MAX_FAILURES - failures}.` : "Try again in 15 minutes.";
    throw new SpineError(
      "denied",
      "The codeword or the code is wrong.",
      `A code works once: wait for the next. ${left}`,
    );
  });
}

export function assertStrongCodeword(codeword: string): void {
  if (codeword.trim().length >= MIN_CODEWORD_LENGTH) return;
  const message = `The codeword needs at least ${MIN_CODEWORD_LENGTH} characters. Nothing was saved.`;
  throw new SpineError("weak-codeword", message, "A few unrelated words make a good one.");
}

export function newAuthenticator(workspace: Workspace): TOTP {
  return new TOTP({
    issuer: "Task Spine",
    label: basename(workspace.root),
    secret: new Secret({ size: SECRET_BYTES }),
  });
}

/** Saves new credentials, once `code` shows that the person's authenticator app has the secret. */
export function enrol(workspace: Workspace, { secret }: TOTP, { codeword, code }: Proof): void {
  assertStrongCodeword(codeword);
  const lastStep = stepOf(workspace, secret, code);
  if (lastStep === undefined) {
    const hint = "Check the clocks of this machine and of the app, and run `spine-admin setup` again.";
    throw new SpineError("denied", "That code does not match. Nothing was saved.", hint);
  }
  const salt = randomBytes(16).toString("hex");
  const { hash, other } = derive(codeword, salt, secret.bytes);
  logAdminEvent(workspace, "set-up");
  save(workspace, {
    salt,
    hash: hash.toString("hex"),
    sealedSecret: other.toString("hex"),
    lastStep,
    failures: 0,
    lockedUntil: 0,
  });
}
