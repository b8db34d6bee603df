import { expect, test } from "vitest";
import { button, count, openVault, text, texts } from "./support/fixtures.js";
import { task } from "./support/notes.js";

const NOTES = {
  "Sourdough.md":
    "# Sourdough\n\nFeed the starter with rye flour.\n\n## Baking\n\n🍞 Bake the loaf under a cloche, <u>hot</u>.\n",
  "Rye bread.md": "# Rye bread\n\nA dense loaf of rye flour, raised with a sourdough starter.\n",
  "Bicycle.md": "# Bicycle\n\nOil the chain and true the wheels.\n",
  "Chain care.md": "# Chain care\n\nClean the bicycle chain, then oil it.\n",
  "Inbox.md": "See ",
};

test("the palette answers as you type, and opens at the line, opens a new tab and inserts a link by keyboard", async () => {
  const app = await openVault(NOTES);
  const { keyboard } = app.page;
  const hits = app.page.locator(".suggestion-item");
  async function search(query, expected) {
    await app.command("search");
    await keyboard.type(query);
    await text(hits.first()).toContain(expected);
  }

  await app.openNote("Inbox.md");
  await search("cloch", "Sourdough › Baking");
  await texts(hits.first().locator("mark")).toEqual([expect.stringMatching(/^cloche?$/)]);
  expect(await hits.locator("u").count()).toBe(0);
  await keyboard.press("Alt+Enter");
  await text(app.page.locator(".cm-content")).toBe("See [[Sourdough]]");

  await app.page.evaluate(() => (host.app.workspace.activeEditor.mode = "preview"));
  await search("wheels", "Bicycle");
  await keyboard.press("Alt+Enter");
  await text(app.notices).toContain("edit a note first");
  await text(app.page.locator(".cm-content")).toBe("See [[Sourdough]]");

  await search("cloche", "Sourdough");
  await keyboard.press("Enter");
  await expect.poll(() => app.cursor()).toEqual({ path: "Sourdough.md", line: 7 });

  await search("wheels", "Bicycle");
  await keyboard.press("ControlOrMeta+Enter");
  await texts(app.page.locator(".mod-root .host-tab")).toEqual(["Sourdough", "Bicycle"]);

  await app.command("search");
  await text(app.page.locator(".suggestion-empty")).toContain("tag:");
  await keyboard.type('"zzzz qqqq"');
  await text(app.page.locator(".suggestion-empty")).toBe("No notes match.");
});

test("Enter that outruns the answer opens the hit for what was typed", async () => {
  const app = await openVault(NOTES);
  await app.command("search");
  await app.page.keyboard.type("cloche");
  await text(app.page.locator(".suggestion-item")).toContain("Sourdough");
  await app.page.locator(".prompt-input").evaluate((input) => {
    input.value = "wheels";
    input.dispatchEvent(new Event("input"));
    input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  });
  await expect.poll(() => app.cursor()).toMatchObject({ path: "Bicycle.md" });
});

test("Similar notes follows the open note and the vault's changes", async () => {
  const app = await openVault(NOTES);
  await app.command("show-similar");
  const view = app.page.locator('[data-type="crosswire-similar"]');
  const best = view.getByRole("link").first();
  await text(view).toContain("No note is open");
  await app.openNote("Sourdough.md");
  await text(best).toMatch(/^Rye bread\s+\d+%/);
  await app.page.evaluate(() => (host.app.metadataCache.resolvedLinks["Bicycle.md"] = { "Chain care.md": 1 }));
  await app.openNote("Bicycle.md");
  await text(best).toMatch(/^Chain care\s+Linked/);

  await app.save("Copy.md", NOTES["Bicycle.md"]);
  await text(best).toContain("Copy.md");
  await best.click();
  await expect.poll(() => app.cursor()).toMatchObject({ path: "Copy.md" });
});

test("a duplicate is rejected, brought back and confirmed, and the graph can link the pair", async ({ skip }) => {
  const body = "Members download their invoices\nas one CSV file from the billing page, with dates, totals and tax.";
  const twice = (id) => task(id, { status: "todo", title: "Export invoices as CSV", body });
  const app = await openVault(
    { ...NOTES, "billing/export.md": twice("BILL-1"), "reports/csv.md": twice("REP-7") },
    { withModel: true },
  );
  const lacksModel = () =>
    app.page.evaluate(() =>
      host.plugin.crosswire.sidecar.status.value.tiers.find(
        ({ name, state }) => name === "contextual" && state === "unavailable",
      ),
    );
  await expect.poll(async () => (await app.findings.count()) || lacksModel()).toBeTruthy();
  skip(Boolean(await lacksModel()), "Duplicates need the embedding model, which cannot be had here.");
  await text(app.findings).toContain("Planned twice");
  await button(app.findings, "Not the same").click();
  await count(app.findings).toBe(0);
  await button(app.sidebar, "Undo").click();
  await button(app.findings, "Same work").click();
  await text(app.sidebar.getByRole("status")).toContain("Marked as the same work.");

  await app.openNote("billing/export.md");
  await texts(app.page.locator(".crosswire-mark")).toEqual(["# Export invoices as CSV"]);
  await app.command("show-similar");
  await text(app.page.locator('[data-type="crosswire-similar"] .crosswire-score').first()).toBe("Duplicate");

  await app.page.evaluate(() => host.openView("graph"));
  const links = () => app.page.evaluate(() => host.viewOf("graph").renderer.data.numLinks);
  await expect.poll(links).toBe(1);
  await app.page.getByRole("checkbox", { name: "Conflicts" }).uncheck();
  await expect.poll(links).toBe(0);
  await app.page.getByRole("checkbox", { name: "Similar notes" }).check();
  await expect.poll(links).toBeGreaterThan(0);
});
