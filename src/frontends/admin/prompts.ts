import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { SpineError } from "../../core/errors.ts";
import {
  assertStrongCodeword,
  authenticate,
  enrol,
  isSetUp,
  MIN_CODEWORD_LENGTH,
  newAuthenticator,
  openCredentials,
} from "../../pipelines/removal/credentials.ts";
import type { Workspace } from "../../pipelines/workspace/workspace.ts";
import { warn, write } from "../cli/output.ts";

export function requireTerminal(): void {
  if (process.stdin.isTTY && process.stderr.isTTY) return;
  throw new SpineError("no-terminal", "spine-admin needs a person at a terminal.", "Run it yourself, with no pipe.");
}

/** Asks on stderr and shows nothing of the answer. */
type Ask = (question: string) => Promise<string>;

/** One reader serves all questions, so that the terminal never echoes between two of them. */
async function withPrompts(workspace: Workspace, talk: (ask: Ask) => Promise<void>): Promise<void> {
  workspace.progress("");
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  const lines = reader[Symbol.asyncIterator]();
  try {
    await talk(async (question) => {
      write("stderr", question);
      const { done, value } = await lines.next();
      write("stderr", "\n");
      if (done)
        throw new SpineError("cancelled", "Cancelled. Nothing was changed.", "Run the command again when ready.");
      return value;
    });
  } finally {
    reader.close();
  }
}

const CODE_QUESTION = "Code from your authenticator app: ";

export function signIn(workspace: Workspace): Promise<void> {
  openCredentials(workspace);
  return withPrompts(workspace, async (ask) =>
    authenticate(workspace, { codeword: await ask("Codeword: "), code: await ask(CODE_QUESTION) }),
  );
}

export async function setUp(workspace: Workspace): Promise<{ replaced: boolean }> {
  const replaced = isSetUp(workspace);
  if (replaced) {
    warn(["This workspace has an administrator. Sign in to replace the codeword and the authenticator."]);
    await signIn(workspace);
  }
  await withPrompts(workspace, async (ask) => {
    const codeword = await ask(`New codeword (${MIN_CODEWORD_LENGTH} characters or more; typing is hidden): `);
    assertStrongCodeword(codeword);
    if ((await ask("The same again: ")) !== codeword)
      throw new SpineError(
        "mismatch",
        "The two codewords differ. Nothing was saved.",
        "Run `spine-admin setup` again.",
      );
    const authenticator = newAuthenticator(workspace);
    warn([
      "",
      "Add this key to an authenticator app on another device:",
      `  ${authenticator.secret.base32}`,
      `  ${authenticator}`,
      "",
    ]);
    enrol(workspace, authenticator, { codeword, code: await ask(CODE_QUESTION) });
  });
  return { replaced };
}
