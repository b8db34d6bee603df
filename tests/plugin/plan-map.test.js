import { expect, test } from "vitest";
import { diagramOf } from "../../obsidian-plugin/src/map/diagram";
import { layOut } from "../../obsidian-plugin/src/map/layout";
import { button, count, openVault, text, texts } from "./support/fixtures.js";
import { task } from "./support/notes.js";

const FILES = {
  "schema.md": task("A-1", { title: "Schema", files: ["src/db.ts"] }),
  "queries.md": task("A-2", { title: "Queries", status: "todo", after: ["A-1"] }),
  "screens.md": task("A-3", { title: "Screens", status: "todo", after: ["A-2", "A-0"] }),
  "sketch.md": task("A-0", { title: "Sketch", status: "done" }),
  "cache.md": task("B-1", { title: "Cache", files: ["src/db.ts"] }),
  "diary.md": "Dear diary",
  "src/db.ts": "export const db = 1;\n",
};

test("tasks stand in dependency order, with shared files, conflicts and the critical path; a click opens", async () => {
  const app = await openVault(FILES);
  await app.openNote("diary.md");
  await app.command("open-map");
  const map = app.page.locator('[data-type="crosswire-map"]');
  const card = (title) => map.locator(".crosswire-card", { has: app.page.getByText(title, { exact: true }) });
  await texts(map.locator(".crosswire-card.is-on-critical-path .crosswire-title")).toEqual([
    "Schema",
    "Queries",
    "Screens",
  ]);
  const [schema, queries, screens] = await Promise.all(
    ["Schema", "Queries", "Screens"].map((t) => card(t).boundingBox()),
  );
  expect(schema.x + schema.width).toBeLessThan(queries.x);
  expect(queries.x + queries.width).toBeLessThan(screens.x);
  expect(await map.locator(".crosswire-arrow.is-on-critical-path").count()).toBe(2);
  expect(await map.locator(".crosswire-arrow.is-file.is-critical").count()).toBe(2);
  await texts(map.locator(".crosswire-card.is-file.is-critical")).toEqual(["src/db.ts"]);

  await card("src/db.ts").click();
  await text(app.page.getByRole("dialog")).toContain("export const db = 1;");
  expect(await button(app.page, "Open in default app").count()).toBe(0);
  await app.page.keyboard.press("Escape");

  await card("Screens").hover();
  await count(map.locator(".crosswire-arrow.is-lit")).toBe(1);

  await app.save("cache.md", task("B-1", { title: "Cache", files: ["src/cache.ts"] }));
  await count(map.locator(".is-conflict")).toBe(0);
  expect(await card("Sketch").count()).toBe(0);
  await button(map, "Show finished work").click();
  await card("Sketch").click();
  await expect.poll(() => app.cursor()).toMatchObject({ path: "sketch.md" });
});

test("a long chain starts from the open note, grows on request, and pans and zooms", async () => {
  const chain = Array.from({ length: 120 }, (_, n) => [
    `${n}.md`,
    task(`T-${n}`, { status: "todo", after: n > 0 ? [`T-${n - 1}`] : [] }),
  ]);
  const app = await openVault(Object.fromEntries(chain));
  await app.openNote("70.md");
  await app.command("open-map");
  const { page } = app;
  const [cards, focus, viewport] = [".crosswire-card", ".is-focus", ".crosswire-viewport"].map((s) => page.locator(s));
  await count(cards).toBe(40);
  await text(page.locator(".crosswire-map-bar")).toContain("Around Work on T-70");
  const [frame, start] = [await viewport.boundingBox(), await focus.boundingBox()];
  expect(start.x + start.width / 2).toBeCloseTo(frame.x + frame.width / 2, 0);

  await page.mouse.move(frame.x + 300, frame.y + 30);
  await page.mouse.down();
  await page.mouse.move(frame.x + 200, frame.y + 30);
  await page.mouse.up();
  await expect.poll(async () => (await focus.boundingBox()).x).toBeCloseTo(start.x - 100, 0);
  await viewport.press("+");
  await expect.poll(async () => (await focus.boundingBox()).width).toBeCloseTo(start.width * 1.25, 0);
  await page.keyboard.press("Tab");
  await expect.poll(async () => (await cards.first().boundingBox()).x).toBeGreaterThan(frame.x);

  await button(page, "Show more").click();
  await count(cards).toBe(80);
});

test("in a window of its own, the map follows that window's size and still opens notes", async () => {
  const app = await openVault(FILES);
  await app.openNote("diary.md");
  await app.command("open-map");
  await app.page.locator(".crosswire-card").first().waitFor();
  const [popout] = await Promise.all([
    app.page.waitForEvent("popup"),
    app.page.evaluate(() => host.popOut("crosswire-map")),
  ]);
  const middle = async () => {
    const { x, width } = await popout.locator(".crosswire-canvas > svg").boundingBox();
    return x + width / 2;
  };
  for (const width of [1000, 1600]) {
    await popout.setViewportSize({ width, height: 600 });
    await expect.poll(middle).toBeCloseTo(width / 2, -1);
  }
  await popout.getByText("Queries", { exact: true }).click();
  await expect.poll(() => app.cursor()).toMatchObject({ path: "queries.md" });
});

test("unrelated tasks are packed without overlap, not stacked in one column", () => {
  const boxes = Array.from({ length: 40 }, (_, n) => ({ id: `task:${n}`, width: 200, height: 70 }));
  const cycle = [0, 1, 2].map((n) => ({ id: `${n}`, from: `task:${n}`, to: `task:${(n + 1) % 3}`, weight: 1 }));
  const layout = layOut({ boxes, arrows: cycle });
  const placed = [...layout.boxes.values()];
  const overlap = (a, b) => a !== b && Math.abs(a.x - b.x) < 200 && Math.abs(a.y - b.y) < 70;
  expect(placed).toHaveLength(40);
  expect(placed.filter((a) => placed.some((b) => overlap(a, b)))).toEqual([]);
  expect(layout.width).toBeGreaterThan(layout.height);
  expect(layout.routes.size).toBe(3);
});

test("implied dependencies are left out, a cycle is kept whole, and files with the same tasks share a box", () => {
  const node = (id) => ({ id, type: id.startsWith("file") ? "file" : "task", title: id });
  const edges = (type, ...pairs) =>
    pairs.map((pair) => ({ type, source: pair.split(" ")[0], target: pair.split(" ")[1] }));
  const map = {
    nodes: ["a", "b", "c", "x", "y", "z", "file:1", "file:2"].map(node),
    edges: [
      ...edges("DEPENDS_ON", "b a", "c b", "c a", "x y", "y x", "z x", "z y"),
      ...edges("MODIFIES", "a file:1", "x file:1", "x file:2", "a file:2"),
    ],
    focus: [],
    critical_path: [],
  };
  const { boxes, arrows } = diagramOf(map, new Map());
  expect(arrows.map(({ from, to }) => `${from} ${to}`).join()).toBe("a b,b c,y x,x y,x z,y z,a file:1,x file:1");
  expect(boxes.at(-1).companions).toEqual([node("file:2")]);
});
