import { afterAll, describe, onTestFinished } from "vitest";
import { findBrowser, launchBrowser } from "../../scripts/browser.mjs";

let launched: ReturnType<typeof launchBrowser> | undefined;

/** A suite that needs a browser. Without one it is skipped, and says so. */
export function describeInBrowser(name, suite) {
  if (!findBrowser())
    process.stderr.write(`Left out, as no Chromium or Chrome is on the PATH or named by CHROME_PATH: ${name}\n`);
  describe.skipIf(!findBrowser())(name, () => {
    afterAll(async () => {
      await (await launched)?.close();
      launched = undefined;
    });
    suite();
  });
}

/** A page of its own, closed when the test ends. `page.faults` collects script errors and dialogs, `page.urls` requests. */
export async function newPage() {
  launched ??= launchBrowser();
  const page = await (await launched).newPage();
  onTestFinished(() => page.close());
  page.setDefaultTimeout(30_000);
  const [faults, urls] = [[], []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => urls.push(request.url()));
  return Object.assign(page, { faults, urls });
}
