import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, openWindow, text } from "./support/fixtures.js";
import { task } from "./support/notes.js";
import { Obsidian } from "./support/obsidian.js";

const FILES = {
  "src/auth.ts": "export function check() {}\n",
  "src/login.ts": '// The login page.\nimport { check } from "./auth";\n',
  "auth.md": task("A-1", { title: "Rework auth", files: ["src/auth.ts", "src/keys.ts"] }),
  "login.md": task("A-2", { title: "Restyle login", status: "todo", files: ["src/login.ts"] }),
  "diary.md": "Dear diary",
};

test("a task shows its files, what depends on them, and who else is there", async () => {
  const app = await Obsidian.withVault({ files: FILES });
  execFileSync("git", ["init", "--quiet", app.vault]);
  await openWindow(app);
  await app.enable();
  await app.openNote("diary.md");
  await app.command("show-task");
  await text(app.sidebar).toContain("No task is open");

  await app.save("plans/0001-keys/0001-keys-plan.md", "# Key handling\n\n### #1: Store keys\n\nStatus: `GAP`\n");
  await app.openNote("plans/0001-keys/0001-keys-plan.md");
  await text(app.sidebar.locator(".crosswire-caption > .crosswire-title")).toBe("Key handling");

  await app.openNote("auth.md");
  const [others, files] = ["Who else is there", "Files"].map((name) =>
    app.sidebar.locator("section", { has: app.page.getByRole("heading", { name }) }),
  );
  await text(files).toMatch(/src\/auth\.ts\s+Used by 1 file[^]*src\/keys\.ts\s+Not there yet/);
  await text(others).toMatch(/Restyle login[^]*changes src\/login\.ts, which uses src\/auth\.ts/);
  await app.save("keys.md", task("A-3", { title: "Rotate keys", status: "todo", files: ["src/keys.ts"] }));
  await text(others).toMatch(/Rotate keys[^]*also changes src\/keys\.ts/);
  await text(files).toMatch(/src\/keys\.ts\s+Not there yet\s+Rotate keys\s+src\/auth\.ts/);

  await files.getByRole("link", { name: "login.ts" }).click();
  await text(app.page.getByRole("dialog").locator("[aria-current=true]")).toContain('from "./auth"');
  await button(app.page, "Show in folder").click();
  expect(await app.page.evaluate(() => host.openedOutside)).toEqual([{ show: join(app.vault, "src/login.ts") }]);
});
