import { expect, test } from "vitest";
import { openVault, text, texts } from "./support/fixtures.js";

const NOTES = {
  "Security.md": "# Security\n\n## Threat models\n\n- Stolen laptop\n- Phished password\n\n## Snacks\n\n- Crackers\n",
  "Gateway.md": "# Gateway\n\nThe Gateway writes to the [[Ledger]].\n",
  "Ledger.md": "# Ledger\n\nThe Ledger feeds the [[Warehouse]].\n",
  "Warehouse.md": "# Warehouse\n\nReports are run here.\n",
};

test("Ask shows a list, a chain of quotations or no evidence, and its sources open at their lines", async () => {
  const app = await openVault(NOTES);
  const { keyboard } = app.page;
  const dialog = app.page.getByRole("dialog");
  async function ask(question) {
    await app.command("ask");
    await keyboard.insertText(question);
    await keyboard.press("Enter");
  }

  await ask("List all threat models");
  await texts(dialog.getByRole("link")).toEqual([
    expect.stringContaining("Stolen laptop"),
    expect.stringContaining("Phished password"),
  ]);
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await keyboard.press(key);
  await expect.poll(() => app.cursor()).toEqual({ path: "Security.md", line: 6 });
  expect(await dialog.count()).toBe(0);

  await ask("How is Gateway related to Warehouse?");
  await text(dialog.locator("ol").first().locator("q")).toMatch(/writes to[^]*feeds/);
  await dialog.getByRole("link", { name: "feeds" }).first().click();
  await expect.poll(() => app.cursor()).toEqual({ path: "Ledger.md", line: 3 });

  await ask("How is Jupiter related to marmalade?");
  await text(dialog.locator("h3")).toMatch(/\bno(thing)?\b/i);
  expect(await dialog.getByRole("link").count()).toBe(0);
});
