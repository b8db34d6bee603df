// Gives the plugin the sidecar's version, and builds the files of a release. Run it as `npm run release`.
import { readFile, writeFile } from "node:fs/promises";

const fromRoot = (path) => new URL(`../${path}`, import.meta.url);

async function changeJson(path, change) {
  const content = JSON.parse(await readFile(fromRoot(path), "utf8"));
  change(content);
  await writeFile(fromRoot(path), `${JSON.stringify(content, null, 2)}\n`);
  return content;
}

const source = await readFile(fromRoot("sidecar/crosswire/__init__.py"), "utf8");
const version = source.match(/^__version__ = "(\d+\.\d+\.\d+)"$/m)?.[1];
if (!version) throw new Error("Obsidian takes only a version of the form x.y.z; see sidecar/crosswire/__init__.py.");

const { minAppVersion } = await changeJson("manifest.json", (manifest) => (manifest.version = version));
await changeJson("versions.json", (versions) => (versions[version] = minAppVersion));
await changeJson("package.json", (project) => (project.version = version));
await changeJson("package-lock.json", (lock) => (lock.version = lock.packages[""].version = version));
await import("./build-plugin.js");

console.log(`Commit, tag the commit ${version} (with no "v"), and attach these files to its release:`);
for (const file of ["main.js", "manifest.json", "styles.css"]) console.log(`  obsidian-plugin/dist/${file}`);
