import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const DIST = join(ROOT, "obsidian-plugin/dist");

export function onPath(...names) {
  const folders = process.env.PATH.split(delimiter);
  const files = names.flatMap((name) => [name, `${name}.exe`]);
  return files.flatMap((file) => folders.map((folder) => join(folder, file))).find(existsSync);
}
