import { symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readExcerpt } from "../../obsidian-plugin/src/ui/outside-file";
import { button, count, openVault, text, texts } from "./support/fixtures.js";
import { task } from "./support/notes.js";
import { Obsidian } from "./support/obsidian.js";

const limpsAgent = (title, status) =>
  `---\ntitle: ${title}\nstatus: ${status}\nfiles:\n  - src/pay.ts\n---\n# ${title}\n`;

const MIXED = {
  "a.md": task("A-1", { title: "Login", files: ["src/a.ts"] }),
  "b (new).md": task("B-1", { title: "Logout [draft]", files: ["src/a.ts"] }),
  "c.md": task("C-1", { status: "done", after: ["GONE-1"] }),
  "plans/0001-pay/0001-pay-plan.md": "# Payments\n",
  "plans/0001-pay/agents/000_cards.agent.md": limpsAgent("Cards", "WIP"),
  "plans/0001-pay/agents/001_refunds.agent.md": limpsAgent("Refunds", "GAP"),
};

test("findings are grouped worst first, and filtered by severity, kind, plan and open note", async () => {
  const app = await openVault(MIXED);
  const { sidebar } = app;
  const groups = sidebar.locator("section h3");
  await texts(groups).toEqual(["Critical 1", "Warning 1", "Info 1"]);

  await button(sidebar, "Warning only (1)").click();
  await texts(groups).toEqual(["Warning 1"]);
  await button(sidebar, "Warning only (1)").click();

  await button(sidebar, "Filter by kind or plan").click();
  await sidebar.getByLabel("Kind", { exact: true }).selectOption("Missing dependency");
  await texts(groups).toEqual(["Info 1"]);
  await sidebar.getByLabel("Plan", { exact: true }).selectOption({ index: 1 });
  await text(sidebar).toContain("No findings match");
  await sidebar.getByLabel("Kind", { exact: true }).selectOption("All kinds");
  await texts(groups).toEqual(["Warning 1"]);
  await button(sidebar, "Filter by kind or plan").click();

  await button(sidebar, "Open note only").click();
  await app.openNote("a.md");
  await texts(groups).toEqual(["Critical 1"]);
  await texts(app.findings.locator("code")).toEqual(["- src/a.ts", "- src/a.ts"]);
  await text(app.findings.locator(".crosswire-suggestion")).toMatch(/\w+/);

  await button(sidebar, "Copy list as Markdown").click();
  await expect.poll(() => app.clipboard()).toMatch(/^- \*\*Critical: Shared files\.\*\* /);
  expect(await app.clipboard()).toContain("\n  - [Logout \\[draft\\]](b%20%28new%29.md), line 6\n");
});

test("a finding is dismissed, undone, listed and restored, without a notice", async () => {
  const app = await openVault(MIXED);
  const { sidebar, findings } = app;
  await app.notices.click();
  await button(findings.first(), "Dismiss").click();
  await count(findings).toBe(2);
  await button(sidebar, "Undo").click();
  await count(findings).toBe(3);

  await button(findings.first(), "Dismiss").click();
  await count(findings).toBe(2);
  await button(sidebar, "Show dismissed").click();
  await text(findings).toContain("Login");
  await button(findings, "Restore").click();
  await text(sidebar).toContain("Nothing is dismissed");
  await button(sidebar, "Show all findings").click();
  await count(findings).toBe(3);
  expect(await app.noticesRaised()).toBe(1);
});

test("it works by keyboard alone, and every control has a name", async () => {
  const app = await openVault(MIXED);
  const { keyboard } = app.page;
  await app.findings.getByRole("link").first().focus();
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await expect.poll(() => app.cursor()).toEqual({ path: "b (new).md", line: 6 });
  expect(await app.sidebar.ariaSnapshot()).not.toMatch(/- (button|link|tab|combobox)( \[.*\])?:?$/m);

  await app.sidebar.getByRole("tab", { name: "Findings" }).focus();
  await keyboard.press("ArrowRight");
  await text(app.sidebar.getByRole("tab", { selected: true })).toBe("Next up");
});

test("Next up follows the dependencies as they are met", async () => {
  const first = { status: "todo", title: "Schema" };
  const app = await openVault({
    "first.md": task("A-1", first),
    "second.md": task("A-2", { status: "todo", title: "Queries", after: ["A-1"] }),
  });
  await app.command("show-next");
  const titles = app.sidebar.locator(".crosswire-title");
  await texts(titles).toEqual(["Schema"]);
  await app.save("first.md", task("A-1", { ...first, status: "done" }));
  await texts(titles).toEqual(["Queries"]);
  await titles.click();
  await expect.poll(() => app.cursor()).toMatchObject({ path: "second.md" });
});

test("long lists are drawn a page at a time", async () => {
  const notes = Array.from({ length: 60 }, (_, n) => [
    `${n}.md`,
    task(`T-${n}`, { after: ["GONE-X"], files: ["a.ts"] }),
  ]);
  const app = await openVault(Object.fromEntries(notes));
  await text(app.sidebar.locator("section h3")).toMatch(/61/);
  expect(await app.findings.count()).toBe(15);
  await button(app.sidebar, "Show 25 more of 46").click();
  await button(app.sidebar, "Show 21 more").click();
  await count(app.findings).toBe(61);
  expect(await app.findings.filter({ hasText: "Shared files" }).getByRole("link").count()).toBe(3);
});

test("a subject that Obsidian cannot open shows an excerpt, and opens outside", async () => {
  const path = ".kiro/specs/pay/tasks.md";
  const app = await openVault({
    [path]: "# Implementation plan\n\n- [-] 1. Charge cards\n  - Modify `src/pay.ts`\n",
    "a.md": task("A-1", { files: ["src/pay.ts"] }),
  });
  await app.findings.getByRole("link").filter({ hasText: ".kiro" }).click();
  const dialog = app.page.getByRole("dialog");
  await text(dialog.locator("[aria-current=true]")).toContain("Modify `src/pay.ts`");
  await button(dialog, "Open in default app").click();
  await expect.poll(() => app.page.evaluate(() => host.openedOutside)).toEqual([{ open: join(app.vault, path) }]);
});

test.skipIf(process.platform === "win32")(
  "nothing outside the vault is read, and no script is opened",
  async (context) => {
    const app = await Obsidian.withVault({ files: { "run.py": "print(1)\r\nprint(2)\r\n" } });
    context.onTestFinished(() => app.close());
    await writeFile(join(app.folder, "private.md"), "private");
    await symlink(join(app.folder, "private.md"), join(app.vault, "link.md"));
    await symlink(join(app.vault, "run.py"), join(app.vault, "disguised.md"));

    for (const path of ["../private.md", "link.md"]) {
      await expect(readExcerpt([app.vault], { path })).rejects.toThrow("not in the vault");
    }
    expect(await readExcerpt([app.vault], { path: "disguised.md", line: 2 })).toEqual({
      file: join(app.vault, "run.py"),
      lines: [
        { number: 1, text: "print(1)" },
        { number: 2, text: "print(2)" },
      ],
      safeToOpen: false,
    });
  },
);
