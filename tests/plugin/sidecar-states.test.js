import { execFileSync } from "node:child_process";
import { chmod, mkdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { killAndWait, writeWithFolders } from "./support/bridge.js";
import { button, count, openVault, openWindow, text } from "./support/fixtures.js";
import { task } from "./support/notes.js";
import { Obsidian } from "./support/obsidian.js";
import { onPath } from "./support/paths.js";

const COLLISION = { "a.md": task("A-1", { files: ["src/a.ts"] }), "b.md": task("B-1", { files: ["src/a.ts"] }) };
const posixTest = test.skipIf(process.platform === "win32");

async function withProgramSetting(path) {
  const app = await openWindow(await Obsidian.withVault({ files: COLLISION }));
  app.program = join(app.folder, path);
  await app.page.evaluate((program) => host.app.saveLocalStorage("crosswire-program", program), app.program);
  return app;
}

test("nothing is started until the layout is ready, and a vault without plans is told how to write one", async () => {
  const app = await openWindow(await Obsidian.withVault({ files: { "diary.md": "Dear diary" } }));
  await app.page.evaluate(() => host.enablePlugin());
  await app.command("show-findings");
  await text(app.sidebar).toContain("Starting…");
  expect(app.sidecars).toEqual([]);

  await app.page.evaluate(() => host.app.workspace.finishLayout());
  await text(app.sidebar).toMatch(/No plans recognized\s+Crosswire read 1 note/);
  await button(app.sidebar, "Copy").click();
  await expect.poll(() => app.clipboard()).toContain("status:");
  await app.save("first.md", await app.clipboard());
  await text(app.sidebar).toContain("Checked 1 task in 2 notes.");
});

test("a missing sidecar is explained, and one started by hand is found, used and left running", async () => {
  const app = await withProgramSetting("nowhere/crosswire");
  await app.enable();
  await text(app.statusBar).toBe("Sidecar not found");
  await text(app.sidebar).toContain(`There is no program at ${app.program}`);
  await text(app.sidebar).toMatch(/py(thon3)? scripts\/start\.py ['"].*Mön vault['"]/);

  const sidecar = await app.startSidecarByHand();
  await count(app.findings).toBe(1);
  await app.disable();
  await app.enable();
  await count(app.findings).toBe(1);
  expect(sidecar.exitCode).toBeNull();
  expect(app.sidecars).toEqual([]);
});

test("the program that installed the plugin is found without the terminal's environment", async () => {
  const app = await Obsidian.withVault({ files: COLLISION });
  Object.assign(app.env, { HOME: app.folder, USERPROFILE: app.folder, LOCALAPPDATA: app.folder, CROSSWIRE_HOME: "" });
  const terminal = { ...app.env, XDG_CACHE_HOME: join(app.folder, "a"), XDG_CONFIG_HOME: join(app.folder, "b") };
  execFileSync(onPath("crosswire"), ["install", app.vault], { env: terminal });
  Object.assign(app.env, { PATH: "", XDG_CACHE_HOME: "", XDG_CONFIG_HOME: "", XDG_DATA_HOME: "" });
  await openWindow(app);
  await app.enable();
  await count(app.findings).toBe(1);
});

posixTest("under Flatpak, where the program is in sight but cannot run, one started by hand is used", async () => {
  const app = await withProgramSetting("bin/crosswire");
  await writeWithFolders(app.program, "#!/usr/bin/no-such-python\n");
  await chmod(app.program, 0o755);
  await app.page.evaluate(() => (process.env.FLATPAK_ID = "md.obsidian.Obsidian"));
  await app.enable();
  await text(app.sidebar).toMatch(/could not be started[^]*crosswire serve --vault/);
  await app.startSidecarByHand();
  await count(app.findings).toBe(1);
});

test("a killed sidecar is restarted, and what changed meanwhile shows", async () => {
  const app = await openVault(COLLISION);
  await killAndWait(app.sidecars[0]);
  await app.writeToDisk({ "c.md": task("C-1", { after: ["GONE-1"] }) });
  await count(app.findings).toBe(2);
  expect(app.runningSidecars()).toEqual([app.sidecars[1]]);

  await app.command("restart");
  await app.ready();
  expect(app.sidecars.map(({ exitCode }) => exitCode)).toEqual([null, 0, null]);
});

posixTest("a sidecar that keeps crashing is retried ever more slowly, and its log is shown as text", async () => {
  const app = await withProgramSetting("bin/crosswire");
  await writeWithFolders(app.program, "#!/bin/sh\necho 'ImportError: <b>no numpy</b>' >&2\nexit 3\n");
  await chmod(app.program, 0o755);
  await app.enable();
  await text(app.sidebar).toMatch(/It exited with code 3\. Trying again within ([2-9]|\d\d) seconds/);
  await text(app.statusBar).toBe("Sidecar stopped");
  await button(app.sidebar, "Show log").click();
  await text(app.page.getByRole("dialog")).toContain("ImportError: <b>no numpy</b>");
  await app.page.keyboard.press("Escape");

  await writeWithFolders(app.program, `#!/bin/sh\nexec '${onPath("crosswire")}' "$@"\n`);
  await app.command("restart");
  await count(app.findings).toBe(1);
});

test("a sidecar of another protocol is named and stopped", async () => {
  const app = await openWindow(await Obsidian.withVault({ files: COLLISION }));
  app.server.rewrite = (request) => ({ ...request, params: { ...request.params, protocol: 99 } });
  await app.enable();
  await text(app.sidebar).toMatch(/Wrong sidecar version[^]*the sidecar is version \d+\.\d+[^]*crosswire install/);
  await expect.poll(() => app.runningSidecars()).toEqual([]);
});

test("a mistake in the vault's settings is shown, and findings go on", async () => {
  const app = await openVault({ ...COLLISION, ".crosswire/config.toml": "stale_days = [" });
  await count(app.findings).toBe(1);
  await app.sidebar.locator("summary").click();
  await text(app.sidebar.locator("footer")).toContain("config.toml");
});

test("indexing and downloads show their progress, and a tier says what it lacks", async () => {
  const app = await openVault(COLLISION);
  // Real work on so small a vault is over too soon to see, and there is no network: the statuses are played.
  const play = (state, tier) =>
    app.server.push("status.changed", { ...{ state, notes: 2, tasks: 2, repos: [], warnings: [] }, tiers: [tier] });
  app.server.muted = "status.changed";

  play("indexing", { name: "findings", state: "working", done: 250, total: 1000, detail: "" });
  await text(app.sidebar).toMatch(/Reading notes…\s+Indexing: Notes\s+25%/);
  play("ready", { name: "static", state: "downloading", done: 9, total: 10, detail: "Downloading a model" });
  await text(app.sidebar.locator("footer")).toMatch(/Downloading a model\s+90%/);
  expect(await app.findings.count()).toBe(1);
  play("ready", { name: "static", state: "unavailable", done: 0, total: 0, detail: "The hub is out of reach." });
  await app.sidebar.locator("summary").click();
  await text(app.sidebar.locator("footer")).toContain("Search by meaning: The hub is out of reach.");
});

posixTest.each([true, false])(
  "settings take effect, and the path stays out of the vault (declarative: %s)",
  async (declarative) => {
    const app = await withProgramSetting("nowhere/crosswire");
    await app.enable();
    await app.page.evaluate((options) => host.openSettings(options), { declarative });
    const dialog = app.page.getByRole("dialog");
    await text(dialog).toContain("Sidecar not found");
    await dialog.getByLabel("Notices").selectOption("None");
    await dialog.getByLabel("Path to the program").fill("/bin/sh");
    await text(dialog).toContain("Give the full path of a file named crosswire.");

    await mkdir(join(app.folder, "my tools"));
    await symlink(onPath("crosswire"), join(app.folder, "my tools/crosswire"));
    await dialog.getByLabel("Path to the program").fill("~/my tools/crosswire");
    await text(dialog).toContain("is watching 2 notes");
    expect(app.sidecars.map(({ spawnfile }) => spawnfile)).toEqual([join(app.folder, "my tools/crosswire")]);
    expect(await app.noticesRaised()).toBe(0);
    const saved = await app.page.evaluate(() => localStorage.getItem("data.json"));
    expect(JSON.parse(saved).noticeLevel).toBe("off");
    expect(saved).not.toContain("tools");
  },
);
