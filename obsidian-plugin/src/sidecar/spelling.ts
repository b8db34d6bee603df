import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { normalizePath } from "obsidian";

/**
 * The sidecar's path for one of Obsidian's. Obsidian joins accents to their letters, which macOS often stores apart, and
 * makes no-break spaces plain. `normalizePath` goes the other way.
 */
export async function spelledAsOnDisk(vault: string, path: string): Promise<string> {
  const steps: string[] = [];
  for (const step of path.split("/")) {
    const names = await readdir(join(vault, ...steps)).catch((): string[] => []);
    steps.push(names.includes(step) ? step : (names.find((name) => normalizePath(name) === step) ?? step));
  }
  return steps.join("/");
}
