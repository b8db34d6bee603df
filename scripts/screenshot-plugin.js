// Pictures of the plugin in the test host, against a real sidecar.
//   npm run screenshots              the documentation's, of the example vault, into docs/images/
//   npm run screenshots -- VAULT     every view of a copy of VAULT, light and dark, narrow and wide, into test-results/
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { launchChromium, Obsidian } from "../tests/plugin/support/obsidian.js";
import { ROOT } from "../tests/plugin/support/paths.js";

const SETTLE_MS = 700;
const WIDTHS = { narrow: { window: 860, sidebar: 270 }, wide: { window: 1440, sidebar: 440 } };

async function openFirstSubject(app) {
  await app.command("show-findings");
  await app.findings.getByRole("link").first().click();
}

const SCENES = {
  async findings(app) {
    await openFirstSubject(app);
    await app.page.locator(".crosswire-mark").first().hover();
  },
  async task(app) {
    await app.command("show-task");
    await app.page.evaluate(() => host.openView("graph"));
  },
  async map(app) {
    await app.command("show-next");
    await app.command("open-map");
    await app.page.locator(".crosswire-card").first().waitFor();
  },
  async similar(app) {
    await openFirstSubject(app);
    await app.command("show-similar");
    await app.page.locator('[data-type="crosswire-similar"] [role=link]').first().waitFor();
  },
  async search(app) {
    await app.command("search");
    await app.page.keyboard.insertText("task dependencies");
  },
  async ask(app) {
    await app.command("ask");
    await app.page.keyboard.insertText("How is the CLI related to MCP?");
    await app.page.keyboard.press("Enter");
    await app.page.locator(".crosswire-answer").waitFor();
  },
  async settings(app) {
    await app.page.evaluate(() => host.openSettings({ declarative: true }));
  },
};

async function capture(app, path) {
  await app.page.waitForTimeout(SETTLE_MS);
  await app.page.screenshot({ path });
  console.log(path);
}

async function documentation(app) {
  const { page } = app;
  await page.setViewportSize({ width: 1180, height: 680 });
  await app.notices.click();

  // Undo a collision and make it again, so that its notice shows.
  const overlap = app.findings.filter({ hasText: "both in progress" });
  await overlap.getByRole("link").last().click();
  await page.locator(".crosswire-mark").waitFor();
  const { path } = await app.cursor();
  const note = await readFile(join(app.vault, path), "utf8");
  await app.save(path, note.replace(/^status:.*/m, "status: done"));
  await overlap.waitFor({ state: "detached" });
  await app.save(path, note);
  await app.notices.waitFor();
  await page.mouse.move(0, 0);
  await capture(app, join(ROOT, "docs/images/conflict.png"));

  await app.notices.click();
  await page.evaluate(() => host.app.workspace.getLeavesOfType("crosswire-sidebar")[0].detach());
  await app.command("open-map");
  await page.getByLabel("Start from all current work").click();
  await page.getByLabel("Show finished work").click();
  await page.mouse.move(0, 0);
  await capture(app, join(ROOT, "docs/images/plan-map.png"));
}

async function review(app, name, only) {
  await app.notices.evaluateAll((notices) => notices.forEach((notice) => notice.click()));
  await openFirstSubject(app);
  for (const [scene, arrange] of Object.entries(SCENES)) {
    if (only.length > 0 && !only.includes(scene)) continue;
    for (const [size, { window, sidebar }] of Object.entries(WIDTHS)) {
      await app.page.setViewportSize({ width: window, height: 860 });
      await app.page.addStyleTag({ content: `body { --host-sidebar-width: ${sidebar}px }` });
      await arrange(app);
      for (const theme of ["light", "dark"]) {
        await app.page.evaluate((chosen) => host.setTheme(chosen), theme);
        await capture(app, join(ROOT, "test-results", name, `${scene}-${size}-${theme}.png`));
      }
      await app.page.keyboard.press("Escape");
    }
  }
}

const vault = process.argv[2] && resolve(process.argv[2]);
const browser = await launchChromium();
const app = await Obsidian.withVault({ copyOf: vault ?? join(ROOT, "scripts/example-vault") });
try {
  execFileSync("git", ["init", "--quiet", app.vault]);
  await app.open(browser, { deviceScaleFactor: vault ? 1 : 2 });
  await app.enable();
  await app.ready();
  await (vault ? review(app, basename(vault), process.argv.slice(3)) : documentation(app));
} finally {
  await app.close();
  await browser.close();
}
