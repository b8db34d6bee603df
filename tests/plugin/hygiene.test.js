import { expect, test } from "vitest";
import { count, openVault, text } from "./support/fixtures.js";
import { task } from "./support/notes.js";

const MARKUP = "<img src=x onerror=window.ran=1><u>x";
const note = (id, status) =>
  task(id, { status, files: ["src/a.ts"], title: id }).replace("---\n#", `title: "${MARKUP}"\n---\n#`);
const FILES = { "a.md": note("A-1", "in progress"), "b.md": note("B-1", "in progress"), "c.md": note("C-1", "todo") };

/** Opens each view in turn, and gives a locator for it. */
async function* tour(app) {
  const { page } = app;
  await app.save("d.md", task("D-1", { status: "blocked", after: [`"${MARKUP}-9"`] }));
  yield app.notices;
  yield app.findings;
  await app.openNote("d.md");
  await page.locator(".crosswire-mark").first().hover();
  yield page.locator(".cm-tooltip-hover");
  await app.command("show-next");
  yield app.sidebar.locator(".crosswire-ranking");
  await app.openNote("a.md");
  await app.command("open-map");
  yield page.locator(".crosswire-canvas");
  await app.command("show-task");
  yield app.sidebar.locator("section");
  await app.command("show-similar");
  yield page.locator('[data-type="crosswire-similar"] ul');
  await app.command("search");
  await page.keyboard.insertText("onerror");
  yield page.locator(".suggestion-item");
}

test("markup in a note stays text in every view", async () => {
  const app = await openVault(FILES);
  await app.notices.click();
  for await (const view of tour(app)) {
    await text(view).toContain(MARKUP);
    expect(await app.page.locator("img[src=x], u").count()).toBe(0);
  }
});

test("unloading leaves nothing: no process, socket, element or object", async () => {
  const app = await openVault(FILES);
  await app.notices.click();
  const { page } = app;
  for await (const view of tour(app)) await view.first().waitFor();
  await page.evaluate(async () => {
    await host.openView("graph");
    host.command("show-log");
    window.state = new WeakRef(host.plugin.crosswire.sidecar);
  });
  await app.disable();

  await expect.poll(() => app.sidecars.map(({ exitCode }) => exitCode)).toEqual([0]);
  await expect.poll(() => app.server.sockets.clients.size).toBe(0);
  await count(page.locator('[class*="crosswire"], .notice, .modal')).toBe(0);
  await app.openNote("c.md");
  await expect.poll(() => page.requestGC().then(() => page.evaluate(() => !window.state.deref()))).toBe(true);
});
