// One vault, open in the test host, with the built plugin and a sidecar of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdir, mkdtemp, readdir, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, sep } from "node:path";
import { chromium } from "playwright-core";
import { connectBridge, isRunning, killAndWait, writeWithFolders } from "./bridge.js";
import { onPath } from "./paths.js";
import { HostServer } from "./server.js";

export const PATIENCE_MS = 45_000;

export function launchChromium() {
  const executablePath = process.env.CROSSWIRE_CHROMIUM || onPath("chromium", "chromium-browser", "google-chrome");
  return chromium.launch({ executablePath });
}

export class Obsidian {
  server = new HostServer();
  /** Uncaught errors in the page. */
  errors = [];
  startedByHand = [];

  /** `files` maps paths to text; `copyOf` is a folder to start from; `withModel` gives the sidecar its contextual model. */
  static async withVault({ files = {}, copyOf, withModel = false } = {}) {
    const app = new Obsidian();
    app.folder = await realpath(await mkdtemp(join(tmpdir(), "crosswire-plugin-")));
    app.vault = join(app.folder, "Mön vault");
    app.env = {
      ...process.env,
      CROSSWIRE_HOME: join(app.folder, "cache"),
      ...(!withModel && { HF_HOME: join(app.folder, "models"), HF_HUB_OFFLINE: "1" }),
    };
    await mkdir(app.vault);
    const modelsOff = withModel ? ["static"] : ["static", "contextual"];
    await writeWithFolders(
      join(app.env.CROSSWIRE_HOME, "models.toml"),
      modelsOff.map((name) => `${name} = "off"\n`).join(""),
    );
    if (copyOf) await cp(copyOf, app.vault, { recursive: true });
    await app.writeToDisk(files);
    return app;
  }

  /** Opens the window, with the plugin not yet enabled. */
  async open(browser, pageOptions = {}) {
    this.context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      permissions: ["clipboard-read", "clipboard-write"],
      ...pageOptions,
    });
    this.page = await this.context.newPage();
    this.page.setDefaultTimeout(PATIENCE_MS);
    this.page.on("pageerror", (error) => this.errors.push(error.stack));
    this.sidecars = await connectBridge(this.page);
    await this.page.goto(await this.server.start());
    const entries = await readdir(this.vault, { recursive: true });
    await this.page.evaluate((options) => host.start(options), {
      vault: this.vault,
      files: entries.map((path) => path.replaceAll(sep, "/")).filter((path) => path.endsWith(".md")),
      system: { platform: process.platform, env: this.env, home: this.folder },
    });
    this.sidebar = this.page.locator('[data-type="crosswire-sidebar"]');
    this.findings = this.sidebar.locator(".crosswire-finding");
    this.notices = this.page.locator(".notice");
    this.statusBar = this.page.locator(".status-bar button");
    return this;
  }

  async enable() {
    await this.page.evaluate(async () => {
      await host.enablePlugin();
      host.plugin.onUserEnable();
      host.app.workspace.finishLayout();
    });
  }

  disable() {
    return this.page.evaluate(() => host.disablePlugin());
  }

  ready() {
    return this.sidebar.getByRole("tablist").waitFor();
  }

  /** Writes as the app does, with an event. */
  save(path, text) {
    return this.page.evaluate((args) => host.app.vault.write(...args), [path, text]);
  }

  /** Writes as another program does, with none. */
  async writeToDisk(files) {
    for (const [path, text] of Object.entries(files)) await writeWithFolders(join(this.vault, path), text);
  }

  command(id) {
    return this.page.evaluate((name) => host.command(name), id);
  }

  openNote(path) {
    return this.page.evaluate((name) => host.openNote(name), path);
  }

  cursor() {
    return this.page.evaluate(() => host.cursor);
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  noticesRaised() {
    return this.page.evaluate(() => window.noticesRaised ?? 0);
  }

  async startSidecarByHand() {
    const child = spawn(onPath("crosswire"), ["serve", "--vault", this.vault, "--exit-with-stdin"], { env: this.env });
    this.startedByHand.push(child);
    child.stderr.resume();
    await once(child.stdout, "data");
    return child;
  }

  runningSidecars() {
    return this.sidecars.filter(isRunning);
  }

  async close() {
    await this.context?.close();
    if (this.page) this.server.stop();
    await Promise.all([...(this.sidecars ?? []), ...this.startedByHand].map(killAndWait));
    await rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
