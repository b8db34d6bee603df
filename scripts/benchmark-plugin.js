// What the plugin costs Obsidian's main thread, in the test host against a real sidecar.
//   npm run benchmark [-- load sidebar map]
// Tasks are timed from Chromium's trace, by the clock and by the thread's CPU time, which other programs cannot stretch.
import { cpus, loadavg } from "node:os";
import { launchChromium, Obsidian } from "../tests/plugin/support/obsidian.js";
import { task } from "../tests/plugin/support/notes.js";

const LOADS = 9;
const PULLED_FILES = 5_000;
const EVENTS_PER_TICK = 50;
const MAP_TASKS = 1_000;
const PLAN_SIZE = 20;
const PATIENCE_MS = 120_000;

const browser = await launchChromium();
const rows = [];

const notes = (count, write) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`plans/${Math.floor(n / PLAN_SIZE)}/${n}.md`, write(n)]));
const rounded = (ms) => Math.round(ms * 10) / 10;

async function inVault(files, work) {
  const app = await Obsidian.withVault({ files });
  try {
    await app.open(browser);
    app.page.setDefaultTimeout(PATIENCE_MS);
    return await work(app);
  } finally {
    await app.close();
  }
}

async function measure({ page }, name, action) {
  await browser.startTracing(page, { categories: ["toplevel", "blink.user_timing"] });
  await page.evaluate(() => void performance.mark("benchmark"));
  const began = performance.now();
  await action();
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  const elapsed = performance.now() - began;
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const { pid, tid } = traceEvents.find((event) => event.name === "benchmark");
  const tasks = traceEvents.filter((event) => event.pid === pid && event.tid === tid && event.name.endsWith("RunTask"));
  if (tasks.length === 0) throw new Error("The trace has no tasks of the page's thread.");
  const longest = (field) => rounded(tasks.reduce((most, event) => Math.max(most, event[field] ?? 0), 0) / 1000);
  rows.push({
    name,
    "total ms": rounded(elapsed),
    "longest task ms": longest("dur"),
    "CPU ms": longest("tdur"),
  });
}

// Playwright's own queries run on the thread that is being measured, so the waiting is done with cheap ones.
const until = (page, selector, content = "") =>
  page.waitForFunction(([at, text]) => document.querySelector(at)?.textContent.includes(text), [selector, content], {
    polling: 20,
  });
const press = (page, selector) => page.evaluate((at) => document.querySelector(at).click(), selector);

async function loadOnce({ page, context }) {
  const session = await context.newCDPSession(page);
  await session.send("Performance.enable");
  const threadSeconds = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
  const before = await threadSeconds();
  const elapsed = await page.evaluate(() => host.enablePlugin());
  return { elapsed, cpu: 1000 * ((await threadSeconds()) - before) };
}

async function load() {
  const runs = [];
  while (runs.length < LOADS) runs.push(await inVault({}, loadOnce));
  const median = (field) => rounded(runs.map((run) => run[field]).sort((a, b) => a - b)[LOADS >> 1]);
  rows.push({ name: `load, median of ${LOADS} fresh pages`, "total ms": median("elapsed"), "CPU ms": median("cpu") });
}

async function pullAndSidebar(app) {
  const { page } = app;
  const allShown = () => until(page, ".crosswire-section h3", PULLED_FILES.toLocaleString("en"));
  await app.enable();
  await app.ready();
  await app.openNote("open.md");
  const pulled = notes(PULLED_FILES, (n) => task(`T-${n}`, { after: [`GONE-${n}`], files: [`src/${n}.ts`] }));
  await measure(app, `pull of ${PULLED_FILES} notes, each with a finding`, async () => {
    const entries = Object.entries(pulled);
    for (let from = 0; from < entries.length; from += EVENTS_PER_TICK) {
      const batch = Object.fromEntries(entries.slice(from, from + EVENTS_PER_TICK));
      await app.writeToDisk(batch);
      await page.evaluate((paths) => paths.forEach((path) => host.app.vault.noticeWrite(path)), Object.keys(batch));
    }
    await allShown();
  });

  const name = (what) => `sidebar at ${PULLED_FILES} findings: ${what}`;
  await page.evaluate(() => host.app.workspace.getLeavesOfType("crosswire-sidebar")[0].detach());
  await measure(app, name("open"), () => app.command("show-findings").then(allShown));
  await measure(app, name("filter"), () => press(page, '[aria-label="Filter by kind or plan"]'));
  await measure(app, name("show more and scroll, 10 times"), async () => {
    for (let round = 0; round < 10; round++) {
      await press(page, ".crosswire-section > .crosswire-more");
      await page.evaluate(async () => {
        document.querySelector(".crosswire-scroll").scrollBy(0, 4000);
        await new Promise(requestAnimationFrame);
      });
    }
  });
  await measure(app, name("restart and catch up"), () => app.command("restart").then(allShown));
  await measure(app, name("save, to its entry"), async () => {
    await app.save("open.md", task("OPEN-1", { after: ["NOWHERE"] }));
    await until(page, ".crosswire-finding", "NOWHERE");
  });
}

async function planMap(app) {
  const { page } = app;
  const cards = (count) =>
    page.waitForFunction((least) => document.querySelectorAll(".crosswire-card.is-task").length >= least, count, {
      polling: 20,
    });
  await app.enable();
  await app.ready();
  await app.openNote("plans/25/510.md");
  const name = (what) => `plan map at ${MAP_TASKS} tasks: ${what}`;
  await measure(app, name("open"), () => app.command("open-map").then(() => cards(40)));
  await measure(app, name("grow to 320 tasks"), async () => {
    for (const count of [80, 160, 320]) await press(page, ".crosswire-map-bar > button").then(() => cards(count));
  });
  await page.mouse.move(400, 400);
  await measure(app, name("pan, 30 steps"), async () => {
    for (let step = 0; step < 30; step++) await page.mouse.wheel(20, 10);
  });
}

/** Plans of 20 tasks, each a tree that hangs on an earlier plan; neighbours share a file. */
function plannedTask(n) {
  const [plan, step] = [Math.floor(n / PLAN_SIZE), n % PLAN_SIZE];
  const parent = step > 0 ? plan * PLAN_SIZE + (step >> 1) : (plan >> 1) * PLAN_SIZE + 5;
  const status = n % 9 === 0 ? "in progress" : "todo";
  return task(`T-${n}`, { status, after: n > 0 ? [`T-${parent}`] : [], files: [`src/${Math.floor(n / 3)}.ts`] });
}

try {
  const parts = {
    load,
    sidebar: () => inVault({ "open.md": task("OPEN-1") }, pullAndSidebar),
    map: () => inVault(notes(MAP_TASKS, plannedTask), planMap),
  };
  for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[part]();
} finally {
  console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`);
  console.table(Object.fromEntries(rows.map(({ name, ...figures }) => [name, figures])));
  await browser.close();
}
