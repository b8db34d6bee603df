// The parts of Node and Electron that Obsidian gives a plugin.
import * as path from "pathe";

export const openedOutside = [];

class Stream {
  listeners = [];

  on(event, listener) {
    this.listeners.push({ event, listener });
    return this;
  }

  emit(name, ...values) {
    for (const { event, listener } of this.listeners) if (event === name) listener(...values);
  }

  setEncoding() {
    return this;
  }
}

const children = new Map();
let spawned = 0;

function spawn(program, args, options) {
  const id = spawned++;
  const child = Object.assign(new Stream(), {
    stdin: Object.assign(new Stream(), { end: () => void bridge("endInput", id) }),
    stdout: new Stream(),
    stderr: new Stream(),
    kill: (signal) => void bridge("kill", id, signal),
  });
  children.set(id, child);
  child.on("close", () => children.delete(id));
  void bridge("spawn", id, program, args, options);
  return child;
}

window.fromChild = (id, stream, event, values) =>
  (stream ? children.get(id)?.[stream] : children.get(id))?.emit(event, ...values);

// A page's Origin is not one that the sidecar accepts, so the test's process dials in its place.
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(`ws://${location.host}/?to=${encodeURIComponent(url)}`);
  }
};

export function nodeModules({ platform, env, home }) {
  window.process = { platform, env };
  return {
    "node:child_process": { spawn },
    "node:os": { homedir: () => home },
    "node:path": { ...path, posix: path, win32: path.win32 },
    "node:fs/promises": {
      constants: { X_OK: 1 },
      access: (...args) => bridge("access", ...args),
      readFile: (...args) => bridge("readFile", ...args),
      readdir: (...args) => bridge("readdir", ...args),
      realpath: (...args) => bridge("realpath", ...args),
      async stat(file) {
        const { size, isFile } = await bridge("stat", file);
        return { size, isFile: () => isFile };
      },
    },
    electron: {
      shell: {
        async openPath(file) {
          openedOutside.push({ open: file });
          return "";
        },
        showItemInFolder: (file) => openedOutside.push({ show: file }),
      },
    },
  };
}
