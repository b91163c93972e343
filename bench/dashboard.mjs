import { findBrowser, launchBrowser } from "../scripts/browser.mjs";
import { startDashboard } from "../scripts/serve.mjs";
import { generateTasks, writeBoard } from "./data.mjs";
import { BIN, ENV, folder, median, outputOf, spine, table } from "./measure.mjs";

const ROUNDS = 7;

/** Runs in the page: resolves to the page's clock once `selector` has matched and a frame has been drawn. */
function shownAt(selector) {
  return new Promise((resolve) => {
    const look = () =>
      document.querySelector(selector) ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  });
}

/** From the start of navigation, in a new tab, on a server that has just started. */
async function firstView(browser, root, path, selector) {
  const server = await startDashboard(BIN, root, ENV);
  const page = await browser.newPage();
  await page.addInitScript(`window.shown = (${shownAt})(${JSON.stringify(selector)})`);
  await page.goto(server.at(path));
  const ms = await page.evaluate(() => window.shown);
  await page.close();
  await server.stop();
  return ms;
}

/** From the input event to the frame that shows its answer. The filter is then cleared. */
async function filterTime(page, label, value) {
  const timed = async ([label, value]) => {
    const control = document.querySelector(`search [aria-label="${label}"]`);
    const started = performance.now();
    control.value = value;
    control.dispatchEvent(new Event("input"));
    return (await window.shownAt('[aria-label="Tasks"][aria-busy="false"]')) - started;
  };
  const ms = await page.evaluate(timed, [label, value]);
  await page.evaluate(timed, [label, ""]);
  return ms;
}

async function repeated(measure) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await measure());
  return [median(times), Math.max(...times)];
}

export default async function run(chosen) {
  const sizes = chosen.length > 0 ? chosen : [1000, 100_000];
  if (!findBrowser()) return console.log("\nNo Chromium or Chrome was found, so the dashboard is left out.");
  const row = table("The dashboard, in a browser", ["Tasks", "Job", "Median ms", "Slowest ms"]);
  const browser = await launchBrowser();
  for (const size of sizes) {
    const tasks = generateTasks(size);
    const root = folder("dashboard");
    writeBoard(root, tasks);
    outputOf(spine(root, ["import"]));
    row(size, "first view: overview", ...(await repeated(() => firstView(browser, root, "/", ".tiles"))));
    row(size, "first view: tasks", ...(await repeated(() => firstView(browser, root, "/tasks", ".card"))));
    row(size, "until the sources are read", ...(await repeated(() => firstView(browser, root, "/", ".flow"))));

    const server = await startDashboard(BIN, root, ENV);
    const page = await browser.newPage();
    await page.addInitScript(`window.shownAt = ${shownAt}`);
    await page.goto(server.at("/tasks"));
    await page.waitForSelector(".card");
    const filters = [
      ["search, one match", "Search", tasks[size >> 1].title.split(" ").slice(2, 4).join(" ")],
      ["search, many matches", "Search", "review"],
      ["search, no match", "Search", "nothing"],
      ["filter by status", "Status", "reported_done"],
      ["filter by tier", "Tier", "durable"],
      ["filter by date", "From", "2026-01-01"],
    ];
    for (const [job, label, value] of filters)
      row(size, job, ...(await repeated(() => filterTime(page, label, value))));
    const whileReading = async () => {
      const read = page.evaluate(() =>
        fetch("/api/drift", {
          method: "POST",
          headers: { Authorization: `Bearer ${localStorage.token}` },
          body: '{"limit":1}',
        }),
      );
      return (await Promise.all([filterTime(page, "Search", "review"), read]))[0];
    };
    row(size, "search while the sources are read", ...(await repeated(whileReading)));
    await page.close();
    await server.stop();
  }
  await browser.close();
}
