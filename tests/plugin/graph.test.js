import { expect, test } from "vitest";
import { count, openVault, text } from "./support/fixtures.js";
import { task } from "./support/notes.js";

const RED = 0xe93147;
const FILES = {
  "a.md": task("A-1", { files: ["src/a.ts"] }),
  "b.md": task("B-1", { files: ["src/a.ts"] }),
  "c.md": task("C-1", { status: "todo", after: ["A-1"] }),
  "diary.md": "Dear diary",
};

/** What the renderer was last given. */
function drawn(app, type = "graph") {
  return expect.poll(async () => {
    const { nodes, ...rest } = await app.page.evaluate((name) => host.viewOf(name).renderer.data, type);
    const entries = Object.entries(nodes);
    return {
      colors: Object.fromEntries(entries.flatMap(([path, { color }]) => (color ? [[path, color.rgb]] : []))),
      edges: entries.flatMap(([path, { links }]) => Object.keys(links).map((to) => `${path} ${to}`)).sort(),
      ...rest,
    };
  });
}

test("both graphs get live colors and edges, each layer has a switch, and all of it goes on unload", async () => {
  const app = await openVault(FILES);
  const { page } = app;
  await page.evaluate(() => host.openView("localgraph").then(() => host.openView("graph")));
  const overlaid = { colors: { "a.md": RED, "b.md": RED }, edges: ["a.md b.md", "c.md a.md"], numLinks: 2 };
  await drawn(app).toEqual(overlaid);
  await drawn(app, "localgraph").toEqual({ ...overlaid, weights: { kept: 1 } });

  await page.evaluate(() => host.setTheme("dark"));
  await drawn(app).toMatchObject({ colors: { "a.md": 0xfb464c } });
  await page.evaluate(() => host.setTheme("light"));

  const legend = page.locator('[data-type="graph"] .crosswire-graph-legend');
  await legend.getByLabel("Conflicts").uncheck();
  await drawn(app).toEqual({ ...overlaid, edges: ["c.md a.md"], numLinks: 1 });
  await legend.getByLabel("Color by").selectOption("Status");
  await text(legend).toContain("In progress");
  await app.save("c.md", task("C-1", { status: "done", after: ["B-1"] }));
  await drawn(app).toEqual({
    colors: { "a.md": 0x7852ee, "b.md": 0x7852ee, "c.md": 0x08b94e },
    edges: ["c.md b.md"],
    numLinks: 1,
  });

  await app.disable();
  await drawn(app).toEqual({ colors: {}, edges: [], numLinks: 0 });
  expect(await page.evaluate(() => Object.hasOwn(host.viewOf("graph").renderer, "setData"))).toBe(false);
  expect(await legend.count()).toBe(0);
});

test("the user's color groups and another plugin's wrapper are left in place", async () => {
  const app = await openVault(FILES);
  await app.page.evaluate(async () => {
    await host.openView("graph");
    const { renderer, groups } = host.viewOf("graph");
    groups["a.md"] = { a: 1, rgb: 0x123456 };
    const inner = renderer.setData;
    renderer.setData = function (data) {
      data.nodes["diary.md"].links["c.md"] = true;
      return inner.call(this, data);
    };
  });
  await drawn(app).toMatchObject({
    colors: { "a.md": 0x123456, "b.md": RED },
    edges: ["a.md b.md", "c.md a.md", "diary.md c.md"],
  });
  await app.disable();
  await drawn(app).toEqual({ colors: { "a.md": 0x123456 }, edges: ["diary.md c.md"], numLinks: 0 });
});

test("a graph of an unknown shape is left untouched, and that is said once", async () => {
  const app = await openVault({ "c.md": task("C-1") });
  const passedThrough = await app.page.evaluate(async () => {
    const { viewCreators } = host.app.workspace;
    const create = viewCreators.get("localgraph");
    viewCreators.set("localgraph", (leaf) => Object.assign(create(leaf), { engine: undefined }));
    await host.openView("localgraph");
    await host.openView("graph");
    const { renderer } = host.viewOf("graph");
    const strange = { nodes: [{ id: "c.md" }] };
    renderer.setData(strange);
    return renderer.data === strange;
  });
  expect(passedThrough).toBe(true);
  await text(app.notices).toContain("does not recognize this version of the graph view");
  expect(await app.noticesRaised()).toBe(1);
  await count(app.page.locator(".crosswire-graph-legend")).toBe(0);
});
