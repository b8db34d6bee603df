import { Events } from "obsidian-test-mocks/obsidian";
import { basename, extname, join } from "pathe";

export function normalizePath(path) {
  return path.replace(/[\u00a0\u202f]/g, " ").normalize("NFC");
}

function describe(onDisk) {
  const path = normalizePath(onDisk);
  return { path, onDisk, extension: extname(path).slice(1), basename: basename(path, extname(path)) };
}

/** Real files. As in the app, dot-folders are invisible, paths are normalized, and an event follows the write. */
export class Vault extends Events {
  constructor(root, paths) {
    super();
    this.root = root;
    this.adapter = { getBasePath: () => root };
    this.files = new Map(
      paths
        .filter((path) => !/(^|\/)\./.test(path))
        .map(describe)
        .map((file) => [file.path, file]),
    );
  }

  getFileByPath(path) {
    return this.files.get(path) ?? null;
  }

  read(file) {
    return bridge("readFile", join(this.root, file.onDisk), "utf8");
  }

  async write(path, text) {
    await bridge("writeFile", join(this.root, path), text);
    this.noticeWrite(path);
  }

  /** For a file that some other program wrote. */
  noticeWrite(path) {
    const existed = this.files.has(path);
    if (!existed) this.files.set(path, describe(path));
    this.trigger(existed ? "modify" : "create", this.files.get(path));
  }

  async rename(from, to) {
    await bridge("rename", join(this.root, from), join(this.root, to));
    const file = Object.assign(this.files.get(from), describe(to));
    this.files.delete(from);
    this.files.set(to, file);
    this.trigger("rename", file, from);
  }

  async delete(path) {
    await bridge("rm", join(this.root, path));
    const file = this.files.get(path);
    this.files.delete(path);
    this.trigger("delete", file);
  }
}
