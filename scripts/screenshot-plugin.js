// Pictures of the plugin in the test host, against a real sidecar.
//   npm run screenshots              the documentation's, of the example vault, into docs/images/
//   npm run screenshots -- VAULT     every view of a copy of VAULT, light and dark, narrow and wide, into test-results/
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
  async map(app) {
    await app.command("show-next");
    await app.command("open-map");
    await app.page.locator(".crosswire-card").first().waitFor();
  },
};

async function capture(app, path) {
  await app.page.waitForTimeout(SETTLE_MS);
  await app.page.screenshot({ path });
  console.log(path);
}

async function documentation(app) {
  await app.page.setViewportSize({ width: 1180, height: 720 });
  await openFirstSubject(app);
  await capture(app, join(ROOT, "docs/images/conflict.png"));
}

async function review(app, name) {
  for (const [scene, arrange] of Object.entries(SCENES)) {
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
const app = await Obsidian.withVault({ copyOf: vault ?? join(ROOT, "scripts/example-vault"), withModels: true });
try {
  await app.open(browser, { deviceScaleFactor: vault ? 1 : 2 });
  await app.enable();
  await app.ready();
  await (vault ? review(app, basename(vault)) : documentation(app));
} finally {
  await app.close();
  await browser.close();
}
