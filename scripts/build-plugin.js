// Writes obsidian-plugin/dist/: the three files that make an Obsidian plugin.
import { appendFile, copyFile, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const DIST = join(ROOT, "obsidian-plugin/dist");
const common = { absWorkingDir: ROOT, bundle: true, metafile: true, target: "chrome114", logLevel: "warning" };

/** A plugin is installed as main.js alone, so that is where its libraries' licences have to be. */
async function licences(...builds) {
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const packages = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const notices = [];
  for (const folder of [...packages].sort()) {
    const { name, license, author } = JSON.parse(await readFile(join(ROOT, folder, "package.json"), "utf8"));
    const file = (await readdir(join(ROOT, folder))).find((each) => /^licen[sc]e/i.test(each));
    notices.push(
      `${name}\n\n${file ? await readFile(join(ROOT, folder, file), "utf8") : `${license}, by ${author}\n`}`,
    );
  }
  return `\n/*\n${notices.join("\n\n")}*/\n`;
}

const worker = await build({
  ...common,
  entryPoints: ["obsidian-plugin/src/map/layout.worker.ts"],
  minify: true,
  write: false,
});

const main = await build({
  ...common,
  entryPoints: ["obsidian-plugin/src/main.ts"],
  outfile: join(DIST, "main.js"),
  format: "cjs",
  minify: true,
  external: ["obsidian", "electron", "@codemirror/*", "node:*"],
  define: { LAYOUT_WORKER_SOURCE: JSON.stringify(worker.outputFiles[0].text) },
});
await appendFile(join(DIST, "main.js"), await licences(main, worker));

await build({ ...common, entryPoints: ["obsidian-plugin/styles/index.css"], outfile: join(DIST, "styles.css") });
await copyFile(join(ROOT, "manifest.json"), join(DIST, "manifest.json"));
