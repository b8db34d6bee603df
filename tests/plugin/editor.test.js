import { expect, test } from "vitest";
import { button, count, openVault, text, texts } from "./support/fixtures.js";
import { task } from "./support/notes.js";

const FILES = {
  "a.md": task("A-1", { files: ["src/a.ts"] }),
  "b.md": task("B-1", { files: ["src/a.ts"] }),
  "plain.md": task("C-1", { files: ["src/c.ts"] }),
};

test("the line behind a finding is marked, explained on hover, and follows unsaved edits", async () => {
  const app = await openVault(FILES);
  const { page } = app;
  const marks = page.locator(".crosswire-mark");
  await app.openNote("a.md");
  await texts(marks.and(page.locator(".is-critical"))).toEqual(["- src/a.ts"]);
  await marks.hover();
  await text(page.locator(".cm-tooltip-hover")).toMatch(/Shared files[^]*src\/a\.ts/);
  const { x: markStart } = await marks.boundingBox();
  await expect
    .poll(async () => Math.abs((await page.locator(".cm-tooltip-hover").boundingBox()).x - markStart))
    .toBeLessThan(30);

  await page.locator(".cm-line", { hasText: "status:" }).click();
  await page.keyboard.press("End");
  await page.keyboard.insertText("\nowner: me");
  await texts(marks).toEqual(["- src/a.ts"]);

  await app.openNote("plain.md");
  await count(marks).toBe(0);
  await app.save("b.md", task("B-1", { status: "todo", files: ["src/c.ts"] }));
  await texts(marks.and(page.locator(".is-warning"))).toEqual(["- src/c.ts"]);

  await page.evaluate(() => host.openSettings({ declarative: true }));
  await page.getByLabel("Mark findings in the editor").uncheck();
  await count(marks).toBe(0);
});

test("the editor of a table cell, which names the same note, takes none of its marks", async () => {
  const app = await openVault({ "a.md": task("A-1", { after: ["GONE-1"] }) });
  const marks = app.page.locator(".crosswire-mark");
  await app.openNote("a.md");
  await count(marks).toBe(1);
  await app.page.evaluate(() => {
    const { findings } = host.plugin.crosswire;
    const [finding] = findings.byNote.value.get("a.md");
    findings.all.value = [{ ...finding, subjects: [{ ...finding.subjects[0], line: 1, evidence: "" }] }];
  });
  await texts(marks).toEqual(["---"]);
  await app.page.evaluate(() => host.viewOf("markdown").show(host.app.vault.getFileByPath("a.md"), "A cell", 0));
  await count(marks).toBe(0);
});

test("in Live Preview, which hides the front matter, a banner stands in for its marks", async () => {
  const app = await openVault(FILES);
  const banner = app.page.locator(".crosswire-banner");
  await app.openNote("a.md");
  await count(app.page.locator(".crosswire-mark")).toBe(1);
  expect(await banner.count()).toBe(0);

  await app.page.evaluate(() => (host.app.livePreview = true));
  await app.openNote("b.md");
  await text(banner).toContain("src/a.ts");
  await banner.click();
  await expect.poll(() => button(app.sidebar, "Open note only").getAttribute("aria-pressed")).toBe("true");
  await app.save("a.md", task("A-1", { status: "done", files: ["src/a.ts"] }));
  await count(banner).toBe(0);
});
