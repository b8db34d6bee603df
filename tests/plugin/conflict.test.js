// The main job, end to end: the built plugin in Chromium, a real sidecar process, real files.
import { expect, test } from "vitest";
import { button, count, openVault, text, texts } from "./support/fixtures.js";
import { task } from "./support/notes.js";

const LOGIN = task("AUTH-1", { title: "Rework the login form", files: ["src/auth.ts"] });
const PASSKEYS = task("AUTH-2", { title: "Add passkeys", files: ["src/keys.ts"] });
const COLLIDING = PASSKEYS.replace("keys.ts", "auth.ts");

test("saving a collision raises a notice and an entry that leads to both lines; fixing it clears them", async () => {
  const app = await openVault({ "plans/login.md": LOGIN, "plans/passkeys.md": PASSKEYS });
  const { page } = app;
  await text(app.statusBar).toBe("No findings");

  async function retypeFileAndSave(file) {
    await page.locator(".cm-line", { hasText: "- src/" }).click();
    await page.keyboard.press("End");
    for (let left = file.length; left > 0; left--) await page.keyboard.press("Backspace");
    await page.keyboard.type(file);
    await page.keyboard.press("ControlOrMeta+s");
  }

  await app.openNote("plans/passkeys.md");
  await retypeFileAndSave("auth.ts");
  await text(app.notices).toMatch(/Shared files[^]*src\/auth\.ts/);
  await texts(app.findings.locator(".crosswire-title")).toEqual(["Rework the login form", "Add passkeys"]);
  await text(app.sidebar.locator("h3")).toMatch(/Critical\s+1/);
  expect(await app.statusBar.getAttribute("aria-label")).toBe("Crosswire: 1 critical");

  await app.findings.getByRole("link").first().click();
  await expect.poll(() => app.cursor()).toEqual({ path: "plans/login.md", line: 6 });
  await app.findings.getByRole("link").last().click();
  await expect.poll(() => app.cursor()).toEqual({ path: "plans/passkeys.md", line: 6 });

  await retypeFileAndSave("keys.ts");
  await count(app.findings).toBe(0);
  expect(await app.notices.count()).toBe(0);
  await text(app.statusBar).toBe("No findings");
});

test("a finding is announced once: not on later saves, nor after a restart or a rebuild", async () => {
  const app = await openVault({ "login.md": LOGIN, "passkeys.md": PASSKEYS });
  await app.save("passkeys.md", COLLIDING);
  await app.notices.click();
  await app.save("passkeys.md", COLLIDING.replace("files:", "owner: me\nfiles:"));
  await text(app.findings).toContain(":7");

  await app.disable();
  await app.enable();
  await count(app.findings).toBe(1);
  expect(await app.noticesRaised()).toBe(1);

  await app.command("reindex");
  await text(app.notices).toBe("Crosswire read 2 notes.");
  await count(app.findings).toBe(1);
  expect(await app.noticesRaised(), "the command's own two, and no more").toBe(3);
});

test("a first start and a burst of changes each make one summary; info makes none", async () => {
  const orphans = (prefix) =>
    Object.fromEntries([1, 2, 3].map((n) => [`${prefix}${n}.md`, task(`${prefix}-${n}`, { after: ["GONE-9"] })]));
  const app = await openVault(orphans("OLD"));
  await text(app.notices).toMatch(/3 new findings\s+3 critical/);
  await app.notices.click();

  await app.save("finished.md", task("END-1", { status: "done", after: ["GONE-9"] }));
  await count(app.findings).toBe(4);
  expect(await app.noticesRaised()).toBe(1);

  for (const [path, note] of Object.entries(orphans("NEW"))) await app.save(path, note);
  await text(app.notices).toContain("3 new findings");
  expect(await app.noticesRaised()).toBe(2);
});

test("creating, changing, renaming and deleting are all streamed", async () => {
  const app = await openVault({ "login.md": LOGIN });
  await app.save("new.md", PASSKEYS);
  await app.save("new.md", COLLIDING);
  await text(app.findings).toContain("new.md");
  await app.page.evaluate(() => host.app.vault.rename("new.md", "renamed.md"));
  await text(app.findings).toContain("renamed.md");
  await app.page.evaluate(() => host.app.vault.delete("renamed.md"));
  await count(app.findings).toBe(0);

  const sent = () =>
    app.server.requests.flatMap(({ method, params }) => (method === "vault.events" ? params.events : []));
  await expect.poll(sent).toEqual([
    { type: "create", path: "new.md" },
    { type: "modify", path: "new.md" },
    { type: "rename", path: "renamed.md", old_path: "new.md" },
    { type: "delete", path: "renamed.md" },
  ]);
});

test("after a gap in the connection it catches up with the same sidecar", async () => {
  const app = await openVault({ "login.md": LOGIN, "passkeys.md": PASSKEYS });
  app.server.dropConnections();
  await app.save("passkeys.md", COLLIDING);
  await count(app.findings).toBe(1);
  await text(app.notices).toContain("src/auth.ts");
  expect(app.sidecars).toHaveLength(1);
  expect(await button(app.sidebar, "Restart now").count()).toBe(0);
});

test("a note whose name Obsidian spells differently from the disk opens, is marked and is known in every view", async () => {
  const [onDisk, inObsidian] = ["Cafe\u0301/log\u00a0in.md", "Caf\u00e9/log in.md"];
  const app = await openVault({ [onDisk]: `${LOGIN}Security review.`, "passkeys.md": `${COLLIDING}Security review.` });
  const { page } = app;
  await app.findings.getByRole("link", { name: "Rework" }).click();
  await expect.poll(() => app.cursor()).toEqual({ path: inObsidian, line: 6 });
  await count(page.locator(".crosswire-mark")).toBe(1);
  await app.command("show-task");
  await text(app.sidebar).toMatch(/Who else is there[^]*Add passkeys/);
  await app.command("show-note-findings");
  await count(app.findings).toBe(1);
  await app.command("show-similar");
  await texts(page.locator(".crosswire-similar .crosswire-title")).toEqual(["Add passkeys"]);

  await page.evaluate(() => host.openView("graph"));
  const graph = () => page.evaluate(() => host.viewOf("graph").renderer.data);
  await expect.poll(graph).toMatchObject({ nodes: { [inObsidian]: { color: { a: 1 } } }, numLinks: 1 });
});

test("from the command, the arrow keys and Enter lead to a finding's line", async () => {
  const app = await openVault({ "login.md": LOGIN, "passkeys.md": COLLIDING });
  await app.openNote("login.md");
  await app.command("show-findings");
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await app.page.keyboard.press(key);
  await expect.poll(() => app.cursor()).toEqual({ path: "passkeys.md", line: 6 });
});
