// Files that Obsidian's vault does not show: source code, and notes in dot-folders.
import { readFile, realpath, stat } from "node:fs/promises";
import { extname, isAbsolute, join, relative, sep } from "node:path";

export interface Place {
  path: string;
  line?: number | null;
  origin?: "vault" | "repository";
}

export interface Excerpt {
  file: string;
  lines: { number: number; text: string }[];
  /** False where the default app might run the file rather than show it, as Windows does a `.js` or `.py`. */
  safeToOpen: boolean;
}

const CONTEXT_LINES = 8;
const MAX_BYTES = 8 * 1024 * 1024;
const MAX_LINE_LENGTH = 400;
const DOCUMENT_EXTENSIONS = [".md", ".markdown", ".txt"];

export async function readExcerpt(roots: string[], { path, line }: Place): Promise<Excerpt> {
  const file = await locate(roots, path);
  const about = await stat(file);
  const text = about.isFile() && about.size <= MAX_BYTES ? await readFile(file, "utf8") : "";
  const first = Math.max(1, (line ?? 1) - CONTEXT_LINES);
  const lines = text
    ? text
        .trimEnd()
        .split(/\r?\n/, first + 2 * CONTEXT_LINES)
        .slice(first - 1)
    : [];
  return {
    file,
    lines: lines.map((each, index) => ({ number: first + index, text: each.slice(0, MAX_LINE_LENGTH) })),
    safeToOpen: about.isFile() && DOCUMENT_EXTENSIONS.includes(extname(file).toLowerCase()),
  };
}

async function locate(roots: string[], path: string): Promise<string> {
  for (const root of roots) {
    const file = await realpath(join(root, path)).catch(() => null);
    if (file === null) continue;
    const within = relative(await realpath(root), file);
    if (!isAbsolute(within) && within.split(sep)[0] !== "..") return file;
  }
  throw new Error("This file is not in the vault or its repositories. It may be yet to be written.");
}
